package io.pinwatch.collector.execution;

/**
 * Infers the samples that an unprivileged event drops because they found the thread in the kernel.
 * The thread's CPU time tells how many are missing. Its samples at system calls tell what for: a
 * loop that yields or polls makes millions of short calls, and is often caught just after one. Time
 * with too few such samples went to long calls or page faults, and is useful.
 */
@SuppressWarnings("EnumOrdinal") // Ordinals only address memory, and are never stored.
final class KernelSamples {
  // How many missing samples one sample at a call can explain. A loop of sched_yield has about 10.
  private static final double MOST_FOR_EACH_CALL = 24;

  // Calls are caught by chance, so they explain missing samples up to this many before or after.
  private static final double REACH = 32;

  // The calls' shares fade over this many samples, so that they follow the program's phases.
  private static final double MEMORY = 100;

  // CPU time is up to a tick old when it is read, so the samples may be a little ahead of it.
  private static final double MOST_AHEAD = 2;

  private final double[] recentCalls = new double[SampleClass.ALL.size()];

  /** The missing samples that are not counted yet, and how many more the calls could explain. */
  private double missing;

  private double credit;

  /**
   * Adds missing samples to the counts.
   *
   * @param expected how many samples the CPU time since the last call is worth
   * @param calls how many of the taken samples were at system calls, by class
   * @param last whether no more samples will come
   */
  void infer(double expected, int taken, int[] calls, boolean last, double[] counts) {
    missing = Math.max(-MOST_AHEAD, missing + expected - taken);
    double fading = Math.exp(-expected / MEMORY);
    double allCalls = 0;
    for (int i = 0; i < calls.length; i++) {
      recentCalls[i] = recentCalls[i] * fading + calls[i];
      allCalls += recentCalls[i];
      credit += calls[i] * MOST_FOR_EACH_CALL;
    }
    // Less than one sample is only the time since the last.
    double explained = Math.clamp(missing - 1, 0, credit);
    for (int i = 0; allCalls > 0 && i < calls.length; i++) {
      counts[i] += explained * recentCalls[i] / allCalls;
    }
    credit = Math.min(REACH, credit - explained);
    missing -= explained;
    double unexplained = Math.max(0, missing - (last ? 0 : REACH));
    counts[SampleClass.USEFUL.ordinal()] += unexplained;
    missing -= unexplained;
  }
}
