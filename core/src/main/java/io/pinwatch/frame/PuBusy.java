package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import java.util.function.IntToLongFunction;

/**
 * The PUs' busy times on the wire. Only their rise between nearby frames is of use, so they count
 * in the kernel's ticks and wrap around.
 */
public final class PuBusy {
  private static final int TICK_MILLIS = 10;
  private static final int WRAP = 1 << 13;

  /** Between frames that lie further apart, the rise is unknown. */
  public static final long LONGEST_MILLIS = (WRAP / 2 - 100) * TICK_MILLIS;

  private PuBusy() {}

  public static ByteString encode(int pus, IntToLongFunction millis) {
    return DeltaCoding.encode(pus, pu -> millis.applyAsLong(pu) / TICK_MILLIS % WRAP);
  }

  /** In milliseconds. It is never negative, though the kernel's counters can step back a little. */
  public static long[] rise(ByteString earlier, ByteString later, int pus) {
    long[] before = DeltaCoding.decode(earlier, pus);
    long[] rise = DeltaCoding.decode(later, pus);
    for (int pu = 0; pu < pus; pu++) {
      long ticks = (rise[pu] - before[pu]) & (WRAP - 1);
      rise[pu] = ticks < WRAP / 2 ? ticks * TICK_MILLIS : 0;
    }
    return rise;
  }
}
