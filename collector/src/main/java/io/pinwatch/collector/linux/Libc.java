package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Calls into the C library. Each kind of call costs start-up time to link, so all go through one
 * handle of six words, which x86-64 and aarch64 pass in registers whatever their C types. Words are
 * returned as they are; an {@code int} result needs a cast. One instance serves one thread.
 */
public final class Libc {
  public static final int EPERM = 1;
  public static final int ENOENT = 2;
  public static final int EINTR = 4;
  public static final int ENOEXEC = 8;
  public static final int EACCES = 13;

  public static final int CLOCK_THREAD_CPU = 3;
  public static final int CLOCK_BOOTTIME = 7;

  private static final MethodHandle CALL = link();
  private static final MemorySegment OPEN = function("open");
  private static final MemorySegment PREAD = function("pread");
  private static final MemorySegment CLOSE = function("close");
  private static final MemorySegment CLOCK_GETTIME = function("clock_gettime");
  private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
  private static final int PATH_ONLY = 0x200000;
  private static final int LONGEST_PATH = 4096;

  private final MemorySegment errno = MemorySegment.ofBuffer(buffer(Integer.BYTES));
  private final ByteBuffer path = buffer(LONGEST_PATH);
  private final long pathAddress = address(path);
  private final ByteBuffer time = buffer(2 * Long.BYTES);
  private final long timeAddress = address(time);

  private static MethodHandle link() {
    ValueLayout word = ValueLayout.JAVA_LONG;
    return Linker.nativeLinker()
        .downcallHandle(
            FunctionDescriptor.of(word, word, word, word, word, word, word),
            Linker.Option.captureCallState("errno"));
  }

  public static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  /** Zeroed native memory, which lives as long as the buffer is reachable. */
  public static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  public static long address(ByteBuffer buffer) {
    return MemorySegment.ofBuffer(buffer).address();
  }

  public static String string(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE).getString(0);
  }

  public long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
    try {
      return (long) CALL.invokeExact(function, errno, a, b, c, d, e, f);
    } catch (Throwable failure) {
      throw new IllegalStateException("a native call failed", failure);
    }
  }

  /** For calls that are made too seldom to keep their function. */
  public long call(String function, long... arguments) {
    long[] words = Arrays.copyOf(arguments, 6);
    return call(function(function), words[0], words[1], words[2], words[3], words[4], words[5]);
  }

  /** The error of the last call that failed. */
  public int errno() {
    return errno.get(ValueLayout.JAVA_INT, 0);
  }

  public long nanos(int clock) {
    call(CLOCK_GETTIME, clock, timeAddress, 0, 0, 0, 0);
    return time.getLong(0) * 1_000_000_000 + time.getLong(Long.BYTES);
  }

  public String describe(int error) {
    return string(call("strerror", error));
  }

  /** A descriptor for reading, or -1. */
  public int open(String file) {
    return open(file, READ_ONLY_CLOSE_ON_EXEC);
  }

  /** A descriptor that only holds on to the file, without opening it; or -1. */
  public int openPath(String file) {
    return open(file, PATH_ONLY | READ_ONLY_CLOSE_ON_EXEC);
  }

  private int open(String file, int flags) {
    byte[] bytes = file.getBytes(UTF_8);
    if (bytes.length >= LONGEST_PATH) {
      return -1;
    }
    path.put(0, bytes).put(bytes.length, (byte) 0);
    return (int) call(OPEN, pathAddress, flags, 0, 0, 0, 0);
  }

  public int readFromStart(int descriptor, long address, int size) {
    return (int) call(PREAD, descriptor, address, size, 0, 0, 0);
  }

  public void close(int descriptor) {
    call(CLOSE, descriptor, 0, 0, 0, 0, 0);
  }
}
