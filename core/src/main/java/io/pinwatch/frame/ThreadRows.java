package io.pinwatch.frame;

import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.ThreadColumns;
import org.jspecify.annotations.Nullable;

/** A job's threads as rows, and their translation to and from the columns on the wire. */
public final class ThreadRows {
  public static final long UNKNOWN = -1;
  static final long ONLY_LAST_PU = -2;
  private static final ThreadColumn[] COLUMNS = ThreadColumn.values();
  private static final long FINE_MICROS = 100_000;

  private final LongTable<ThreadColumn> table;
  private final Dictionary<String> names = new Dictionary<>();
  private final Dictionary<PuSet> masks = new Dictionary<>();

  public ThreadRows(int capacity) {
    table = new LongTable<>(COLUMNS, capacity);
  }

  /**
   * Reads the columns.
   *
   * @throws IllegalArgumentException if their lengths are wrong, or a dictionary is
   */
  public static ThreadRows decode(ThreadColumns columns) {
    var rows = new ThreadRows(columns.getCount());
    columns.getNamesList().forEach(rows.names::indexOf);
    columns.getMasksList().forEach(mask -> rows.masks.indexOf(PuSet.parse(mask)));
    if (rows.names.values().size() != columns.getNamesCount()
        || rows.masks.values().size() != columns.getMasksCount()) {
      throw new IllegalArgumentException("a name or a mask is listed twice");
    }
    rows.table.resize(columns.getCount());
    for (ThreadColumn column : COLUMNS) {
      rows.table.decode(column, column.in(columns));
    }
    for (int row = 0; row < rows.size(); row++) {
      rows.table.set(row, ThreadColumn.CPU, micros(rows.table.get(row, ThreadColumn.CPU)));
      rows.table.set(row, ThreadColumn.WAIT, micros(rows.table.get(row, ThreadColumn.WAIT)));
    }
    return rows;
  }

  public ThreadColumns encode() {
    var columns = ThreadColumns.newBuilder().setCount(size()).addAllNames(names.values());
    masks.values().forEach(mask -> columns.addMasks(mask.toString()));
    for (ThreadColumn column : COLUMNS) {
      boolean time = column == ThreadColumn.CPU || column == ThreadColumn.WAIT;
      column.set(
          columns,
          DeltaCoding.encode(
              size(), row -> time ? onWire(table.get(row, column)) : table.get(row, column)));
    }
    return columns.build();
  }

  private static long onWire(long micros) {
    return micros < FINE_MICROS ? micros : FINE_MICROS + (micros - FINE_MICROS + 500) / 1000;
  }

  private static long micros(long onWire) {
    return onWire < FINE_MICROS ? onWire : FINE_MICROS + (onWire - FINE_MICROS) * 1000;
  }

  /** Appends a thread; its other columns are then set through {@link #table}. */
  public int add(@Nullable String name, @Nullable PuSet mask, int lastPu) {
    int row = table.addRow();
    table.set(row, ThreadColumn.NAME, name == null ? UNKNOWN : names.indexOf(name));
    table.set(row, ThreadColumn.LAST_PU, lastPu);
    if (mask == null) {
      table.set(row, ThreadColumn.MASK, UNKNOWN);
    } else {
      table.set(row, ThreadColumn.MASK, mask.isOnly(lastPu) ? ONLY_LAST_PU : masks.indexOf(mask));
    }
    return row;
  }

  public LongTable<ThreadColumn> table() {
    return table;
  }

  public int size() {
    return table.size();
  }

  public @Nullable String name(int row) {
    int index = table.getInt(row, ThreadColumn.NAME);
    return index == UNKNOWN ? null : names.get(index);
  }

  public @Nullable PuSet mask(int row) {
    int index = table.getInt(row, ThreadColumn.MASK);
    if (index == ONLY_LAST_PU) {
      return PuSet.only(table.getInt(row, ThreadColumn.LAST_PU));
    }
    return index == UNKNOWN ? null : masks.get(index);
  }
}
