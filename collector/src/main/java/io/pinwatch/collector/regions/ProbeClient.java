package io.pinwatch.collector.regions;

import io.pinwatch.collector.linux.Fields;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.collector.linux.ProcReader;
import io.pinwatch.collector.linux.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Who a probe's process is.
 *
 * @param start milliseconds on the boot clock, as frames have it
 * @param startedAt the same moment in nanoseconds on the monotonic clock, as probes have it
 */
record ProbeClient(int pid, long start, long startedAt) {
  private static final ThreadLocal<ProcReader> READER = ThreadLocal.withInitial(ProcReader::new);
  private static final ThreadLocal<Libc> LIBC = ThreadLocal.withInitial(Libc::new);

  /** Null if it has ended. */
  static @Nullable ProbeClient of(int pid) {
    long start = startOfLiving(pid);
    long age = LIBC.get().nanos(Libc.CLOCK_BOOTTIME) - start * 1_000_000;
    return start < 0 ? null : new ProbeClient(pid, start, System.nanoTime() - age);
  }

  boolean isAlive() {
    return startOfLiving(pid) == start;
  }

  private static long startOfLiving(int pid) {
    Fields fields = READER.get().readOnce("/proc/" + pid + "/stat");
    var stat = new Stat();
    return fields != null && stat.parse(fields) && !stat.hasEnded() ? stat.start : -1;
  }
}
