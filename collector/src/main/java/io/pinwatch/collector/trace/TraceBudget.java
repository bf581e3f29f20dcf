package io.pinwatch.collector.trace;

/**
 * What tracing one PU may cost the programs on it: 0.5% of their time there, averaged over bursts.
 */
final class TraceBudget {
  private static final long SWITCH_NANOS = 1000;
  // An inherited trace copies each PU's event into every new thread.
  private static final long FORK_NANOS_PER_EVENT = 3000;
  private static final double SHARE = 0.005;
  private static final long BURST_NANOS = 20_000_000;

  private double credit = BURST_NANOS;

  /** Books an interval, and says whether the budget still holds. */
  boolean spend(long switches, long copiedEvents, long busyNanos, long wallNanos) {
    // On a PU that mostly idles, a few switches slow nobody down.
    double earned = SHARE * Math.max(busyNanos, wallNanos / 10);
    credit =
        Math.min(
            BURST_NANOS,
            credit
                + earned
                - (double) (switches * SWITCH_NANOS + copiedEvents * FORK_NANOS_PER_EVENT));
    return credit >= 0;
  }
}
