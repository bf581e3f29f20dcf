package io.pinwatch.ingest;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.time.Duration;

/**
 * Limits the rate of old frames. After an outage every node empties its spool at once, and in Kafka
 * the live frames would wait behind all of those.
 */
final class OldFrameLimiter {
  private static final long OLD_MILLIS = Duration.ofSeconds(10).toMillis();

  /** Bucket4j adds at most one token a nanosecond. */
  private static final int MOST_A_SECOND = 1_000_000_000;

  private final Bucket bucket;

  OldFrameLimiter(int rate, TimeMeter clock) {
    if (rate < 1) {
      throw new ConfigurationException("PINWATCH_CATCH_UP_RATE must be at least 1, not " + rate);
    }
    // With a refill once a second, nodes would be deferred together, and leave most of it unused.
    bucket =
        Bucket.builder()
            .addLimit(
                limit ->
                    limit
                        .capacity(rate)
                        .refillGreedy(Math.min(rate, MOST_A_SECOND), Duration.ofSeconds(1)))
            .withCustomTimePrecision(clock)
            .build();
  }

  boolean admits(long ageMillis) {
    return ageMillis < OLD_MILLIS || bucket.tryConsume(1);
  }
}
