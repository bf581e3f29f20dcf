package io.pinwatch.collector.regions;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Who a probe's process is.
 *
 * @param start milliseconds on the boot clock, as frames have it
 * @param startedAt the same moment in nanoseconds on the monotonic clock, as probes have it
 */
record Task(int pid, long start, long startedAt) {
  private static final int CLOCK_BOOTTIME = 7;
  private static final int MILLIS_PER_TICK = 10;
  private static final int START_AFTER_STATE = 19;

  /** Null if it has ended. */
  static @Nullable Task of(int pid) {
    long start = startOfLiving(pid);
    if (start < 0) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      SystemCall.CLOCK_GETTIME.call(CLOCK_BOOTTIME, time.address());
      long uptime = time.getAtIndex(JAVA_LONG, 0) * 1_000_000_000 + time.getAtIndex(JAVA_LONG, 1);
      return new Task(pid, start, System.nanoTime() - (uptime - start * 1_000_000));
    }
  }

  boolean isAlive() {
    return startOfLiving(pid) == start;
  }

  private static long startOfLiving(int pid) {
    try {
      String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      boolean dead = fields[0].equals("Z") || fields[0].equals("X");
      return dead ? -1 : Long.parseLong(fields[START_AFTER_STATE]) * MILLIS_PER_TICK;
    } catch (IOException _) {
      return -1;
    }
  }
}
