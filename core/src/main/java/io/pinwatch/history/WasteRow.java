package io.pinwatch.history;

import org.jspecify.annotations.Nullable;

/**
 * The totals of some jobs over some days. A total that none of them has is null.
 *
 * @param key what the jobs have in common, such as their account; for a day's totals, its date
 */
public record WasteRow(
    @Nullable String key,
    long jobs,
    @Nullable Double allocatedCoreSeconds,
    @Nullable Double cpuSeconds,
    @Nullable Double usefulSeconds,
    double wastedCoreSeconds) {}
