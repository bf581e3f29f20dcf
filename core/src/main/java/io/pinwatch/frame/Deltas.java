package io.pinwatch.frame;

import com.google.protobuf.Internal.LongList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;

/**
 * Delta coding: neighbours in a column are alike, so their differences are short and compress well.
 */
public final class Deltas {
  private Deltas() {}

  public static void encode(int count, IntToLongFunction values, LongConsumer column) {
    long previous = 0;
    for (int i = 0; i < count; i++) {
      long value = values.applyAsLong(i);
      column.accept(value - previous);
      previous = value;
    }
  }

  public static long[] decode(List<Long> column) {
    long[] values = new long[column.size()];
    long value = 0;
    for (int i = 0; i < values.length; i++) {
      // Protobuf's own lists can be read without boxing.
      value += column instanceof LongList longs ? longs.getLong(i) : column.get(i);
      values[i] = value;
    }
    return values;
  }
}
