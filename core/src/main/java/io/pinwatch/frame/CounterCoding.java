package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.CounterColumn;
import java.util.ArrayList;
import java.util.List;

/** {@link CounterColumns} on the wire and in stores. */
public enum CounterCoding {
  EXACT,
  /** Times beyond 0.1 s count in milliseconds, because digits that are noise do not compress. */
  ROUNDED;

  /** These have fields of their own. All others go into a list, by their ids. */
  public static final List<ThreadCounter> OWN_FIELDS =
      List.of(ThreadCounter.CPU, ThreadCounter.WAIT, ThreadCounter.MIGRATIONS);

  private static final long FINE_MICROS = 100_000;

  public ByteString encode(CounterColumns columns, ThreadCounter counter, int rows) {
    long[] values = columns.upTo(counter, rows);
    if (rounds(counter)) {
      values = values.clone();
      for (int row = 0; row < rows; row++) {
        values[row] = values[row] < FINE_MICROS ? values[row] : rounded(values[row]);
      }
    }
    return DeltaCoding.encode(values, 0, 1, rows);
  }

  public List<CounterColumn> encodeOthers(CounterColumns columns, int rows) {
    var others = new ArrayList<CounterColumn>();
    for (ThreadCounter counter : ThreadCounter.ALL) {
      if (columns.present().contains(counter) && !OWN_FIELDS.contains(counter)) {
        others.add(
            CounterColumn.newBuilder()
                .setId(counter.id)
                .setValues(encode(columns, counter, rows))
                .build());
      }
    }
    return others;
  }

  /**
   * Reads the columns. An empty one is unknown, and one of a later release is passed over.
   *
   * @param ownFields in the order of {@link #OWN_FIELDS}
   * @throws IllegalArgumentException if a column has another length, or comes twice
   */
  public CounterColumns decode(List<ByteString> ownFields, List<CounterColumn> others, int rows) {
    var columns = new CounterColumns(rows);
    for (int i = 0; i < ownFields.size(); i++) {
      decode(columns, OWN_FIELDS.get(i), ownFields.get(i), rows);
    }
    for (CounterColumn column : others) {
      ThreadCounter counter = ThreadCounter.byId(column.getId());
      if (counter != null) {
        decode(columns, counter, column.getValues(), rows);
      }
    }
    return columns;
  }

  private void decode(CounterColumns columns, ThreadCounter counter, ByteString bytes, int rows) {
    if (columns.present().contains(counter)) {
      throw new IllegalArgumentException("a counter is listed twice");
    }
    if (!bytes.isEmpty()) {
      long[] values = DeltaCoding.decode(bytes, rows);
      for (int row = 0; rounds(counter) && row < rows; row++) {
        values[row] = micros(values[row]);
      }
      columns.put(counter, values);
    }
  }

  private boolean rounds(ThreadCounter counter) {
    return this == ROUNDED && counter.unit == ThreadCounter.Unit.MICROSECONDS;
  }

  private static long rounded(long micros) {
    return FINE_MICROS + (micros - FINE_MICROS + 500) / 1000;
  }

  private static long micros(long rounded) {
    return rounded < FINE_MICROS ? rounded : FINE_MICROS + (rounded - FINE_MICROS) * 1000;
  }
}
