package io.pinwatch.collector.trace;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** An open perf event, with the memory of its ring. */
record PerfEvent(int descriptor, ByteBuffer memory, int pageSize) {
  static final int ALL_THREADS = -1;
  static final int THIS_THREAD = 0;
  static final int ANY_PU = -1;

  private static final long CLOSE_ON_EXEC = 8;
  private static final int READ_AND_WRITE = 3;
  private static final int SHARED = 1;

  /**
   * Opens the event, and maps its ring.
   *
   * @throws IOException saying why the kernel refused, and what would help
   */
  static PerfEvent open(Libc libc, EventAttributes attributes, int tid, int pu, int ringBytes)
      throws IOException {
    Architecture architecture = Architecture.current();
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      ByteBuffer struct =
          arena
              .allocate(EventAttributes.BYTES, Long.BYTES)
              .asByteBuffer()
              .order(ByteOrder.nativeOrder());
      attributes.writeTo(struct, architecture);
      descriptor =
          (int)
              libc.call(
                  "syscall",
                  architecture.perfEventOpen,
                  Libc.address(struct),
                  tid,
                  pu,
                  -1,
                  CLOSE_ON_EXEC);
    }
    if (descriptor < 0) {
      int error = libc.errno();
      throw new IOException(
          PerfRights.read(file -> Host.text(Path.of("/proc", file)))
              .explain(error, libc.describe(error), tid));
    }
    int page = (int) libc.call("getpagesize");
    // A user may lock only so much memory, and other events of theirs may hold some of it.
    for (int data = Math.max(page, ringBytes); data >= page; data /= 2) {
      long bytes = (long) page + data;
      long address = libc.call("mmap", 0, bytes, READ_AND_WRITE, SHARED, descriptor, 0);
      if (address != -1) {
        return new PerfEvent(
            descriptor, MemorySegment.ofAddress(address).reinterpret(bytes).asByteBuffer(), page);
      }
    }
    libc.close(descriptor);
    throw new IOException(
        "there is no locked memory left for perf events; raise `ulimit -l` or the sysctl kernel.perf_event_mlock_kb");
  }

  /** The event lives, and costs, for as long as it is either open or mapped. */
  void close(Libc libc) {
    libc.call("munmap", Libc.address(memory), memory.capacity());
    libc.close(descriptor);
  }
}
