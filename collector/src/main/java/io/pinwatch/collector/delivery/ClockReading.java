package io.pinwatch.collector.delivery;

import io.pinwatch.collector.linux.Host;

/**
 * A moment on a node's two clocks.
 *
 * @param uptime milliseconds on the boot clock, which nobody can set
 * @param wall epoch milliseconds
 */
record ClockReading(String boot, long uptime, long wall) {
  /** Reads the clocks, from any thread. */
  static final class Clock {
    private final Host host = Host.local();
    private final String boot = host.bootId();

    synchronized ClockReading now() {
      return new ClockReading(
          boot, host.clock().getAsLong() / 1_000_000, System.currentTimeMillis());
    }
  }

  /** Only the wall clock reaches across a reboot, and even then the moment was before this boot. */
  long millisBefore(ClockReading now) {
    return boot.equals(now.boot)
        ? Math.max(0, now.uptime - uptime)
        : Math.max(now.uptime, now.wall - wall);
  }
}
