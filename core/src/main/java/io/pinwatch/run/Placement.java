package io.pinwatch.run;

/** How a run's time per PU is known. */
public enum Placement implements Named {
  /** At least 99% of it comes from the switch trace. */
  EXACT,
  /** Each frame's CPU time is put on the PU where the thread was last seen. */
  SAMPLED
}
