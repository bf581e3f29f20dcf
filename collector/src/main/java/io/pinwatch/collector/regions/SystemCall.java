package io.pinwatch.collector.regions;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;

/** The C library's calls for sockets and shared memory, which Java has no API for. */
enum SystemCall {
  SOCKET,
  BIND,
  LISTEN,
  ACCEPT4,
  GETSOCKOPT,
  SENDMSG,
  SHUTDOWN,
  MEMFD_CREATE,
  FTRUNCATE,
  FCNTL,
  PREAD,
  CLOCK_GETTIME,
  CLOSE;

  private static final int MOST_ARGUMENTS = 5;

  // All take integers and pointers in registers, so one handle serves; each costs time to link.
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  int call(long... arguments) {
    MemorySegment function =
        Linker.nativeLinker().defaultLookup().findOrThrow(name().toLowerCase(Locale.ROOT));
    long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
    try {
      return (int) CALL.invokeExact(function, a[0], a[1], a[2], a[3], a[4]);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  int orThrow(long... arguments) throws IOException {
    int result = call(arguments);
    if (result < 0) {
      throw new IOException(name().toLowerCase(Locale.ROOT) + " failed");
    }
    return result;
  }
}
