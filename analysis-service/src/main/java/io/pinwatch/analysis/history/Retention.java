package io.pinwatch.analysis.history;

import java.time.Duration;

/**
 * How long the history keeps things.
 *
 * @param jobs how long a job is listed after its last sample
 * @param totals how long a day's totals are kept
 */
public record Retention(Duration jobs, Duration totals) {
  private static final Duration LEAST_MARGIN = Duration.ofMinutes(10);
  private static final Duration MOST_MARGIN = Duration.ofDays(7);

  /**
   * A run's row outlasts its state in the analysis. Without the row, a late record of the run would
   * be added to the totals as a new run.
   */
  Duration rows() {
    return jobs.plusMillis(
        Math.clamp(jobs.toMillis(), LEAST_MARGIN.toMillis(), MOST_MARGIN.toMillis()));
  }

  int firstDay(long now) {
    return DailyUsages.dayOf(now - totals.toMillis());
  }
}
