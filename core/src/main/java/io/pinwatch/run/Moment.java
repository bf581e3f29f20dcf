package io.pinwatch.run;

import org.jspecify.annotations.Nullable;

/**
 * The rolling measures at one time.
 *
 * @param seconds since the run's start
 */
public record Moment(
    double seconds,
    @Nullable Double loadBalance,
    @Nullable Double waitRatio,
    @Nullable Double migrationRate,
    @Nullable Double averageActiveThreads) {
  /** Starts a time of which nothing is known, so that no chart draws a line across it. */
  public static Moment unknown(double seconds) {
    return new Moment(seconds, null, null, null, null);
  }
}
