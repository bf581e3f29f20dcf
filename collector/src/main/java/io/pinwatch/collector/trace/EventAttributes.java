package io.pinwatch.collector.trace;

import io.pinwatch.collector.linux.Libc;
import java.nio.ByteBuffer;

/**
 * What a software perf event records.
 *
 * @param period nanoseconds of CPU time between samples; 0 for an event that takes none
 */
record EventAttributes(long period, long flags) {
  static final int BYTES = 112;

  private static final int SOFTWARE = 1;
  private static final long CPU_CLOCK = 0;
  private static final long DUMMY = 9;

  private static final long SAMPLE_TID_AND_TIME = 1L << 1 | 1L << 2;
  private static final long SAMPLE_USER_REGISTERS_AND_STACK = 1L << 12 | 1L << 13;

  private static final long DISABLED = 1L;
  private static final long INHERIT = 1L << 1;
  private static final long EXCLUDE_KERNEL = 1L << 5;
  private static final long EXCLUDE_HYPERVISOR = 1L << 6;
  private static final long EXCLUDE_IDLE = 1L << 7;
  private static final long MMAP = 1L << 8;
  private static final long COMM = 1L << 9;
  private static final long ENABLE_ON_EXEC = 1L << 12;
  private static final long TASK = 1L << 13;
  private static final long SAMPLE_ID_ALL = 1L << 18;
  private static final long MMAP2 = 1L << 23;
  private static final long USE_CLOCKID = 1L << 25;
  private static final long CONTEXT_SWITCH = 1L << 26;

  private static final long COMMON = EXCLUDE_HYPERVISOR | COMM | TASK | SAMPLE_ID_ALL | USE_CLOCKID;

  /** Switches, forks, exits and names. */
  static EventAttributes switches() {
    return new EventAttributes(0, COMMON | EXCLUDE_KERNEL | CONTEXT_SWITCH);
  }

  /** Samples, forks, execs and new mappings of code. */
  static EventAttributes samples(long period, boolean inKernelToo) {
    return new EventAttributes(
        period, COMMON | EXCLUDE_IDLE | MMAP | MMAP2 | (inKernelToo ? 0 : EXCLUDE_KERNEL));
  }

  /** The same, for the programs that the calling thread starts from now on. */
  EventAttributes inherited() {
    return new EventAttributes(period, flags | DISABLED | INHERIT | ENABLE_ON_EXEC);
  }

  /** Fills a zeroed {@code struct perf_event_attr}. */
  void writeTo(ByteBuffer struct, Architecture architecture) {
    struct
        .putInt(0, SOFTWARE)
        .putInt(4, BYTES)
        .putLong(8, period == 0 ? DUMMY : CPU_CLOCK)
        .putLong(16, period)
        .putLong(24, SAMPLE_TID_AND_TIME | (period == 0 ? 0 : SAMPLE_USER_REGISTERS_AND_STACK))
        .putLong(40, flags)
        .putInt(92, Libc.CLOCK_BOOTTIME);
    if (period != 0) {
      struct.putLong(80, architecture.sampledRegisters).putInt(88, CpuSample.STACK_BYTES);
    }
  }
}
