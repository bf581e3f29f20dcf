package io.pinwatch.collector.regions;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The memory that one process's probe counts into. It is made here and sealed, so the job can
 * change its content and nothing else. It is read with pread: a mapping could fault, and a write
 * could wait for a lock that the job holds.
 */
final class SharedTable implements AutoCloseable {
  private static final int CLOEXEC_AND_SEALABLE = 1 | 2;
  private static final int ADD_SEALS = 1033;
  private static final int SEAL_SIZE_AND_SEALS = 1 | 2 | 4;

  private final int descriptor;

  SharedTable() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      descriptor =
          SystemCall.MEMFD_CREATE.orThrow(
              arena.allocateFrom("pinwatch-regions").address(), CLOEXEC_AND_SEALABLE);
    }
    try {
      SystemCall.FTRUNCATE.orThrow(descriptor, TableLayout.SIZE);
      SystemCall.FCNTL.orThrow(descriptor, ADD_SEALS, SEAL_SIZE_AND_SEALS);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  int descriptor() {
    return descriptor;
  }

  /** A copy of the given bytes, which lasts as long as the arena. */
  ByteBuffer read(Arena arena, int offset, int length) throws IOException {
    MemorySegment copy = arena.allocate(length, TableLayout.CELL_SIZE);
    SystemCall.PREAD.orThrow(descriptor, copy.address(), length, offset);
    return copy.asByteBuffer().order(ByteOrder.nativeOrder());
  }

  @Override
  public void close() {
    SystemCall.CLOSE.call(descriptor);
  }
}
