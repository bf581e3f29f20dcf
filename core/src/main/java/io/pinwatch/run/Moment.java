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
    @Nullable Double averageActiveThreads) {}
