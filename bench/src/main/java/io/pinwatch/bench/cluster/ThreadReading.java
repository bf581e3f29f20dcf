package io.pinwatch.bench.cluster;

/**
 * One simulated thread in one second, with the digits that a collector would send.
 *
 * @param cpu microseconds, and so is {@code waited}
 * @param place the index of its PU within its rank's slot
 */
record ThreadReading(long cpu, long waited, long migrations, int place) {
  private static final double JITTER_SECONDS = 0.0008;

  /** Each worker has a pace of its own. The first ones of a rank work, and the others help. */
  static ThreadReading of(JobPlan job, long seed, int index, int workers, int second) {
    double age = second - job.born();
    double pace = Noise.share(seed, -1);
    double jitter = Math.min(1, age) * JITTER_SECONDS * Noise.share(seed, second);
    if (index >= workers) {
      return new ThreadReading(
          micros(age * 2e-4 * (1 + pace) + jitter / 8),
          micros(age * 1e-4 * (2 - pace) + jitter / 16),
          (long) (age * pace / 50),
          index);
    }
    double stacked = job.secondsStacked(second);
    double free = age - stacked;
    long moves = (long) (free * job.habit().movesPerSecond * (0.75 + Noise.share(seed, -2) / 2));
    int place = moves == 0 ? index : Noise.below(workers, ~seed, moves);
    return new ThreadReading(
        micros(free * (0.96 + 0.03 * pace) + stacked / workers + 8 * jitter),
        micros(
            free * (0.001 + 0.004 * Noise.share(seed, -3)) + stacked - stacked / workers + jitter),
        moves,
        job.isStacked(second) ? 0 : place);
  }

  /** Collectors round long times to milliseconds. */
  private static long micros(double seconds) {
    return seconds < 0.1 ? (long) (seconds * 1e6) : Math.round(seconds * 1e3) * 1000;
  }
}
