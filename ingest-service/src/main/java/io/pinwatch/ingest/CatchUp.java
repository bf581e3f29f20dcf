package io.pinwatch.ingest;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Rations old frames. After an outage every node empties its spool at once, and in Kafka the live
 * frames would wait behind all of those.
 */
final class CatchUp {
  private static final long OLD_MILLIS = Duration.ofSeconds(10).toMillis();
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final int rate;
  private final LongSupplier nanoTime;
  private long secondBegan;
  private int admitted;

  CatchUp(int rate, LongSupplier nanoTime) {
    if (rate < 1) {
      throw new ConfigurationException("PINWATCH_CATCH_UP_RATE must be at least 1, not " + rate);
    }
    this.rate = rate;
    this.nanoTime = nanoTime;
    this.secondBegan = nanoTime.getAsLong();
  }

  boolean admits(long ageMillis) {
    return ageMillis < OLD_MILLIS || hasRoom();
  }

  private synchronized boolean hasRoom() {
    long now = nanoTime.getAsLong();
    if (now - secondBegan >= SECOND) {
      secondBegan = now;
      admitted = 0;
    }
    return ++admitted <= rate;
  }
}
