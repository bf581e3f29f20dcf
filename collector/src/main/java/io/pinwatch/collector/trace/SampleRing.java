package io.pinwatch.collector.trace;

import java.nio.ByteBuffer;

/** Reads the samples of a {@code cpu-clock} event, and the records that explain their addresses. */
final class SampleRing extends Ring<SampleListener> {
  static final int EXEC = 1 << 13;
  static final int USER_MODE = 2;
  static final int ABI_64 = 2;

  private static final int MODE_MASK = 7;
  private static final int LARGEST_RECORD = 512;
  private static final int LONGEST_PATH = 4096;
  private static final int STACK_AT = 56;
  private static final int PATH_AT = 72;

  // A C library needs this many bytes of code to check a system call's result and return.
  private static final int SYSTEM_CALL_TAIL = 16;

  // On aarch64, the upper bits of a return address may hold a signature.
  private static final long ADDRESS_MASK = (1L << 48) - 1;

  private final Architecture architecture;
  private final CpuSample sample = new CpuSample();

  SampleRing(ByteBuffer memory, int pageSize, Architecture architecture) {
    super(memory, pageSize, LARGEST_RECORD);
    this.architecture = architecture;
  }

  @Override
  void read(int type, int misc, SampleListener listener) {
    int pid = (int) word(8);
    if (type == LOST || !listener.watches(pid)) {
      return;
    }
    int second = (int) (word(8) >> 32);
    if (type == SAMPLE) {
      readSample((misc & MODE_MASK) != USER_MODE);
      listener.sampled(pid, second, sample);
    } else if (type == MMAP2 && size() > PATH_AT) {
      listener.mapped(
          pid,
          new CodeMapping(
              word(16), word(16) + word(24), word(32), word(48), string(PATH_AT, LONGEST_PATH)));
    } else if (type == FORK && pid != second) {
      listener.forked(pid, second);
    } else if (type == COMM && (misc & EXEC) != 0) {
      listener.executed(pid);
    }
  }

  /**
   * After the time come the registers' ABI, two registers, the stack's size, its words, and how
   * many of their bytes are valid. A thread that is exiting has none of these.
   */
  private void readSample(boolean inKernel) {
    sample.address = 0;
    sample.atSystemCall = false;
    sample.depth = 0;
    if (size() < STACK_AT || word(24) == 0) {
      return;
    }
    sample.address = word(40);
    if (architecture == Architecture.X86_64) {
      // The syscall instruction leaves its own end in RCX.
      long past = sample.address - word(32);
      sample.atSystemCall = past >= 0 && past <= SYSTEM_CALL_TAIL;
    } else {
      sample.atSystemCall = inKernel;
      sample.stack[sample.depth++] = word(32) & ADDRESS_MASK;
    }
    if (word(24) == ABI_64 && size() == STACK_AT + CpuSample.STACK_BYTES + Long.BYTES) {
      int valid = Math.clamp(word(size() - Long.BYTES), 0, CpuSample.STACK_BYTES);
      for (int at = 0; at + Long.BYTES <= valid; at += Long.BYTES) {
        long word = word(STACK_AT + at);
        sample.stack[sample.depth++] =
            architecture == Architecture.X86_64 ? word : word & ADDRESS_MASK;
      }
    }
  }
}
