package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Columns on the wire. Neighbours are alike, so each value is written as its difference from the
 * one before. After two equal differences comes the number of further ones.
 */
public final class DeltaCoding {
  private static final int BUFFER_BYTES = 256;

  private DeltaCoding() {}

  public static ByteString encode(int count, IntToLongFunction values) {
    long[] cells = new long[count];
    Arrays.setAll(cells, values);
    return encode(cells, 0, 1, count);
  }

  /** Writes a number of cells that lie a stride apart. */
  static ByteString encode(long[] cells, int first, int stride, int count) {
    ByteString.Output bytes = ByteString.newOutput();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, BUFFER_BYTES);
    try {
      long previous = 0;
      long lastDifference = 0;
      int end = first + count * stride;
      for (int cell = first; cell < end; ) {
        long value = cells[cell];
        cell += stride;
        out.writeSInt64NoTag(value - previous);
        if (value - previous == lastDifference) {
          int repeats = 0;
          for (; cell < end && cells[cell] == value + lastDifference; cell += stride) {
            value += lastDifference;
            repeats++;
          }
          out.writeUInt32NoTag(repeats);
        } else {
          lastDifference = value - previous;
        }
        previous = value;
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteString();
  }

  public static long[] decode(ByteString column, int count) {
    long[] values = new long[count];
    decodeInto(values, 0, 1, count, column);
    return values;
  }

  /**
   * Fills a number of cells that lie a stride apart.
   *
   * @throws IllegalArgumentException if the column has another length
   */
  static void decodeInto(long[] cells, int first, int stride, int count, ByteString column) {
    CodedInputStream in = column.newCodedInput();
    try {
      long value = 0;
      long lastDifference = 0;
      int cell = first;
      for (int left = count; left > 0; ) {
        long difference = in.readSInt64();
        int run = difference == lastDifference ? 1 + in.readUInt32() : 1;
        if (run < 1 || run > left) {
          throw tooLong(count);
        }
        lastDifference = difference;
        for (left -= run; run > 0; run--, cell += stride) {
          value += lastDifference;
          cells[cell] = value;
        }
      }
      if (!in.isAtEnd()) {
        throw tooLong(count);
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("a column has fewer than " + count + " entries", e);
    }
  }

  private static IllegalArgumentException tooLong(int count) {
    return new IllegalArgumentException("a column has more than " + count + " entries");
  }
}
