package io.pinwatch.run;

/** Why it is wrong. Each cause belongs to one kind. */
public enum Cause implements Named {
  QUOTA(Kind.THROTTLING),
  NARROW_MASK(Kind.OVERSUBSCRIPTION),
  OVERLAP(Kind.OVERSUBSCRIPTION),
  TOO_MANY_THREADS(Kind.OVERSUBSCRIPTION),
  ISOLATED_PUS(Kind.OVERSUBSCRIPTION),
  NEIGHBOUR(Kind.OVERSUBSCRIPTION),
  PACKED(Kind.SMT_SHARING),
  UNPINNED(Kind.MIGRATION),
  REBINDING(Kind.MIGRATION),
  THREADS(Kind.IMBALANCE),
  RANKS(Kind.IMBALANCE),
  NODES(Kind.IMBALANCE),
  REGION(Kind.IMBALANCE),
  BLOCKED(Kind.LOW_ACTIVITY),
  LATE_START(Kind.LOW_ACTIVITY),
  TOO_FEW_THREADS(Kind.IDLE_ALLOCATION),
  IDLE_NODES(Kind.IDLE_ALLOCATION),
  FIRST_TOUCH(Kind.REMOTE_MEMORY);

  private final Kind kind;

  Cause(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
