package io.pinwatch.collector.delivery;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** A pause that doubles with each failure in a row. */
final class Backoff {
  private static final long FIRST_MILLIS = 500;
  private static final long LONGEST_MILLIS = 15_000;

  private long millis;
  private long until = System.nanoTime();

  /** The jitter comes on top of what the server asks for, so that its nodes return one by one. */
  void failed(Duration retryAfter) {
    millis = Math.clamp(2 * millis, FIRST_MILLIS, LONGEST_MILLIS);
    long jittered = ThreadLocalRandom.current().nextLong(millis / 2, millis);
    until = System.nanoTime() + retryAfter.plusMillis(jittered).toNanos();
  }

  void succeeded() {
    millis = 0;
  }

  long nanosLeft() {
    return Math.max(0, until - System.nanoTime());
  }
}
