package io.pinwatch.ingest;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Rations old frames. After an outage every node empties its spool at once, and in Kafka the live
 * frames would wait behind all of those. The allowance returns evenly: were it renewed once a
 * second, the nodes would be deferred together and return together, and leave most of it unused.
 */
final class OldFrameLimiter {
  private static final long OLD_MILLIS = Duration.ofSeconds(10).toMillis();
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final int rate;
  private final LongSupplier nanoTime;
  private long askedAt;
  private double allowance;

  OldFrameLimiter(int rate, LongSupplier nanoTime) {
    if (rate < 1) {
      throw new ConfigurationException("PINWATCH_CATCH_UP_RATE must be at least 1, not " + rate);
    }
    this.rate = rate;
    this.nanoTime = nanoTime;
    this.askedAt = nanoTime.getAsLong();
    this.allowance = rate;
  }

  boolean admits(long ageMillis) {
    return ageMillis < OLD_MILLIS || hasRoom();
  }

  private synchronized boolean hasRoom() {
    long now = nanoTime.getAsLong();
    allowance = Math.min(rate, allowance + (double) rate * (now - askedAt) / SECOND);
    askedAt = now;
    if (allowance < 1) {
      return false;
    }
    allowance--;
    return true;
  }
}
