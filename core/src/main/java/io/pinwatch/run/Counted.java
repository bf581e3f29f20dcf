package io.pinwatch.run;

import org.jspecify.annotations.Nullable;

/** A thread, or the measures of several. */
public interface Counted {
  Counters counters();

  default @Nullable Double cpuSeconds() {
    return counters().seconds(ThreadCounter.CPU);
  }

  default @Nullable Double waitSeconds() {
    return counters().seconds(ThreadCounter.WAIT);
  }

  default @Nullable Double usefulSeconds() {
    return counters().seconds(ThreadCounter.USEFUL);
  }

  default @Nullable Long migrations() {
    return counters().count(ThreadCounter.MIGRATIONS);
  }
}
