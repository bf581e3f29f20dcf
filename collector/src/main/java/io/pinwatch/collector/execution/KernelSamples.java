package io.pinwatch.collector.execution;

/**
 * Infers the samples that an unprivileged event drops because they found the thread in the kernel.
 * The thread's CPU time tells how many are missing. Its samples at system calls tell what for: a
 * loop that yields or polls makes millions of short calls, and is often caught just after one. Time
 * with too few such samples went to long calls or page faults, and is useful.
 */
@SuppressWarnings("EnumOrdinal") // Ordinals only address memory, and are never stored.
final class KernelSamples {
  // About twice what a loop of sched_yield shows.
  private static final double MOST_FOR_EACH_CALL = 24;

  // The evidence fades over this many samples, so that it follows the program's phases.
  private static final double MEMORY = 100;

  // CPU time is up to a tick old when it is read, so the samples may be a little ahead of it.
  private static final double MOST_AHEAD = 2;

  private final double[] recentCalls = new double[SampleClass.values().length];
  private double recentMissing;
  private double owed;

  /**
   * Adds an interval's missing samples to the counts.
   *
   * @param expected how many samples its CPU time is worth
   * @param calls its samples at system calls, by class
   */
  void infer(double expected, int taken, int[] calls, double[] counts) {
    owed = Math.max(-MOST_AHEAD, owed + expected - taken);
    // Less than one sample is only the time since the last.
    double missing = Math.max(0, owed - 1);
    owed -= missing;
    double fading = Math.exp(-expected / MEMORY);
    recentMissing = recentMissing * fading + missing;
    double allCalls = 0;
    for (int i = 0; i < calls.length; i++) {
      recentCalls[i] = recentCalls[i] * fading + calls[i];
      allCalls += recentCalls[i];
    }
    if (missing == 0) {
      return;
    }
    double eachCall = missing / Math.max(allCalls, recentMissing / MOST_FOR_EACH_CALL);
    for (int i = 0; i < calls.length; i++) {
      counts[i] += eachCall * recentCalls[i];
    }
    counts[SampleClass.USEFUL.ordinal()] += Math.max(0, missing - eachCall * allCalls);
  }
}
