package io.pinwatch.bench.cluster;

/** What a job's threads have done in all, by the simulator's own count. */
public record Totals(int threads, double cpuSeconds, double waitSeconds, long migrations) {
  static final Totals NONE = new Totals(0, 0, 0, 0);

  Totals plus(Totals other) {
    return new Totals(
        threads + other.threads,
        cpuSeconds + other.cpuSeconds,
        waitSeconds + other.waitSeconds,
        migrations + other.migrations);
  }
}
