package io.pinwatch.run;

/** What a finding says is wrong. Its id is the anchor of its section in docs/findings.md. */
public enum Kind implements Named {
  THROTTLING,
  OVERSUBSCRIPTION,
  SMT_SHARING,
  MIGRATION,
  IMBALANCE,
  LOW_ACTIVITY,
  OVERHEAD,
  IDLE_ALLOCATION,
  REMOTE_MEMORY;

  /** Where the analysis service serves that section. */
  public String manualPath() {
    return "/docs/findings.md#" + id();
  }
}
