package io.pinwatch.run;

import org.jspecify.annotations.Nullable;

/**
 * The rolling measures at one time.
 *
 * @param seconds since the run's start
 * @param coreTime in one second, so its parts count cores
 */
public record Moment(
    double seconds,
    @Nullable Double loadBalance,
    @Nullable Double waitRatio,
    @Nullable Double migrationRate,
    @Nullable Double averageActiveThreads,
    @Nullable Double usefulLoadBalance,
    @Nullable CoreTime coreTime) {
  /** Starts a time of which nothing is known, so that no chart draws a line across it. */
  public static Moment unknown(double seconds) {
    return new Moment(seconds, null, null, null, null, null, null);
  }
}
