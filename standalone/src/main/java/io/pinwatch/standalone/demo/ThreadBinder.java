package io.pinwatch.standalone.demo;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Binds the calling thread to a PU. */
final class ThreadBinder {
  private static final MethodHandle SCHED_SETAFFINITY =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("sched_setaffinity"),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS));

  private ThreadBinder() {}

  static void bindTo(int pu) {
    int result;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(JAVA_LONG, pu / Long.SIZE + 1);
      mask.setAtIndex(JAVA_LONG, pu / Long.SIZE, 1L << (pu % Long.SIZE));
      result = (int) SCHED_SETAFFINITY.invokeExact(0, mask.byteSize(), mask);
    } catch (Throwable e) {
      throw new AssertionError("the call matches its descriptor", e);
    }
    if (result != 0) {
      throw new IllegalStateException("cannot bind a thread to PU " + pu);
    }
  }
}
