package io.pinwatch.collector.trace;

import io.pinwatch.collector.linux.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One PU's perf event, which counts nothing and records switches, forks, exits and names. */
record PerfEvent(int descriptor, long address, int bytes, Ring ring) {
  private static final int ATTRIBUTE_BYTES = 112;
  private static final int SOFTWARE = 1;
  private static final long DUMMY = 9;
  private static final long SAMPLE_TID_AND_TIME = 2 | 4;
  private static final long DISABLED = 1L;
  private static final long INHERIT = 1L << 1;
  private static final long EXCLUDE_KERNEL = 1L << 5;
  private static final long EXCLUDE_HYPERVISOR = 1L << 6;
  private static final long COMM = 1L << 9;
  private static final long ENABLE_ON_EXEC = 1L << 12;
  private static final long TASK = 1L << 13;
  private static final long SAMPLE_ID_ALL = 1L << 18;
  private static final long USE_CLOCKID = 1L << 25;
  private static final long CONTEXT_SWITCH = 1L << 26;
  private static final long CLOSE_ON_EXEC = 8;
  private static final int READ_AND_WRITE = 3;
  private static final int SHARED = 1;

  /**
   * Opens the event, and maps its ring.
   *
   * @param inherited for the programs that the calling thread will start, not for the whole PU
   * @throws IOException saying why the kernel refused
   */
  static PerfEvent open(Libc libc, int pu, boolean inherited, int ringBytes, long now)
      throws IOException {
    long flags =
        EXCLUDE_KERNEL
            | EXCLUDE_HYPERVISOR
            | COMM
            | TASK
            | SAMPLE_ID_ALL
            | USE_CLOCKID
            | CONTEXT_SWITCH
            | (inherited ? DISABLED | INHERIT | ENABLE_ON_EXEC : 0);
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      ByteBuffer attributes =
          arena.allocate(ATTRIBUTE_BYTES, Long.BYTES).asByteBuffer().order(ByteOrder.nativeOrder());
      attributes
          .putInt(0, SOFTWARE)
          .putInt(4, ATTRIBUTE_BYTES)
          .putLong(8, DUMMY)
          .putLong(24, SAMPLE_TID_AND_TIME)
          .putLong(40, flags)
          .putInt(92, Libc.CLOCK_BOOTTIME);
      descriptor =
          (int)
              libc.call(
                  "syscall",
                  syscallNumber(),
                  Libc.address(attributes),
                  inherited ? 0 : -1,
                  pu,
                  -1,
                  CLOSE_ON_EXEC);
    }
    if (descriptor < 0) {
      throw new IOException(refusal(libc, libc.errno(), inherited));
    }
    int page = (int) libc.call("getpagesize");
    // A user may lock only so much memory, and other traces of theirs may hold some of it.
    for (int data = Math.max(page, ringBytes); data >= page; data /= 2) {
      long address =
          libc.call("mmap", 0, (long) page + data, READ_AND_WRITE, SHARED, descriptor, 0);
      if (address != -1) {
        ByteBuffer memory =
            MemorySegment.ofAddress(address).reinterpret((long) page + data).asByteBuffer();
        return new PerfEvent(descriptor, address, page + data, new Ring(pu, memory, page, now));
      }
    }
    libc.close(descriptor);
    throw new IOException(
        "there is no locked memory left for the switch trace (see kernel.perf_event_mlock_kb)");
  }

  /** The event lives, and costs, for as long as it is either open or mapped. */
  void close(Libc libc) {
    libc.call("munmap", address, bytes);
    libc.close(descriptor);
  }

  private static int syscallNumber() throws IOException {
    return switch (System.getProperty("os.arch")) {
      case "amd64" -> 298;
      case "aarch64" -> 241;
      default -> throw new IOException("the switch trace needs x86-64 or aarch64");
    };
  }

  private static String refusal(Libc libc, int error, boolean inherited) {
    if (error != Libc.EACCES && error != Libc.EPERM) {
      return "the kernel offers no switch trace (perf_event_open: " + libc.describe(error) + ")";
    }
    return inherited
        ? "the kernel refuses the switch trace; it needs kernel.perf_event_paranoid at 2 or less, and a seccomp profile that allows perf_event_open"
        : "tracing the switches of a whole node needs CAP_PERFMON";
  }
}
