package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.IntToLongFunction;

/** Columns on the wire: neighbours are alike, so their differences are short and compress well. */
public final class Deltas {
  private static final int LONGEST_VARINT = 10;

  private Deltas() {}

  public static ByteString encode(int count, IntToLongFunction values) {
    byte[] bytes = new byte[count * LONGEST_VARINT];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      long previous = 0;
      for (int i = 0; i < count; i++) {
        long value = values.applyAsLong(i);
        out.writeSInt64NoTag(value - previous);
        previous = value;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteString.copyFrom(bytes, 0, out.getTotalBytesWritten());
  }

  public static long[] decode(ByteString column, int count) {
    long[] values = new long[count];
    decodeInto(values, column);
    return values;
  }

  /**
   * Fills the array.
   *
   * @throws IllegalArgumentException if the column has another length
   */
  static void decodeInto(long[] values, ByteString column) {
    CodedInputStream in = column.newCodedInput();
    try {
      long value = 0;
      for (int i = 0; i < values.length; i++) {
        value += in.readSInt64();
        values[i] = value;
      }
      if (!in.isAtEnd()) {
        throw new IllegalArgumentException("a column has more than " + values.length + " entries");
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "a column has fewer than " + values.length + " entries", e);
    }
  }
}
