package io.pinwatch.analysis.history;

import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.stream.Stream;

/** The first key of the job list's order. It is stored, so that an index has the whole order. */
enum Tier {
  RUNNING(0),
  /** It ended within a day. */
  RECENT(1),
  OLDER(2),
  /** It is in no list, and its row will be deleted. */
  EXPIRED(3);

  private static final Duration DAY = Duration.ofDays(1);

  final int number;

  Tier(int number) {
    this.number = number;
  }

  /** A job whose last sample is older than this has left the tier. */
  long floor(long now, Retention retention) {
    long listed = now - retention.jobs().toMillis();
    return switch (this) {
      case RUNNING, OLDER -> listed;
      case RECENT -> Math.max(listed, now - DAY.toMillis());
      case EXPIRED -> Long.MIN_VALUE;
    };
  }

  static Tier of(JobStatus status, long now, Retention retention) {
    return Stream.of(values())
        .filter(tier -> tier != RUNNING || !status.getEnded())
        .filter(tier -> status.getSampledAt() >= tier.floor(now, retention))
        .findFirst()
        .orElseThrow();
  }
}
