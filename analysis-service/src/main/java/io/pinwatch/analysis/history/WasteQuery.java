package io.pinwatch.analysis.history;

import io.pinwatch.history.Dimension;
import org.jspecify.annotations.Nullable;

/**
 * Which totals. Times are epoch milliseconds, and each day that they touch counts in full.
 *
 * @param key the only row that is wanted, if any
 * @param limit the most rows
 */
public record WasteQuery(Dimension by, @Nullable String key, long since, long until, int limit) {
  public static final int MAX_LIMIT = 100_000;
}
