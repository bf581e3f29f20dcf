package io.pinwatch.collector.execution;

import org.jspecify.annotations.Nullable;

/** One row of {@code code.txt}, which explains the columns. */
record CodeRule(Subject subject, String pattern, CodeKind kind, @Nullable String runtime) {
  enum Subject {
    FILE,
    SYMBOL,
    BEFORE,
    SECTION,
    TEXT,
    THREAD
  }
}
