package io.pinwatch.ingest;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Notices that this process stood still. Frames may have waited in their sockets all that time, so
 * the age that they state is too low, and would date their jobs wrongly.
 */
final class PauseDetector {
  static final Duration PERIOD = Duration.ofMillis(500);

  private static final long STANDSTILL = Duration.ofSeconds(4).toNanos();
  // Time to read what has waited.
  private static final long WAKING = Duration.ofSeconds(1).toNanos();

  private final LongSupplier nanoTime;
  private long beatAt;
  private long steadyFrom;

  PauseDetector(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.beatAt = nanoTime.getAsLong();
    this.steadyFrom = beatAt;
  }

  /** Says whether the process has been running steadily. It must be called once a period. */
  synchronized boolean beat() {
    long now = nanoTime.getAsLong();
    if (now - beatAt >= STANDSTILL) {
      steadyFrom = now + WAKING;
    }
    beatAt = now;
    return now - steadyFrom >= 0;
  }
}
