package io.pinwatch.frame;

import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.ThreadColumns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's threads as rows, and their translation to and from the columns on the wire. */
public final class ThreadRows {
  public static final long UNKNOWN = CounterColumns.UNKNOWN;
  static final long ONLY_LAST_PU = -2;
  private static final ThreadColumn[] COLUMNS = ThreadColumn.values();

  private final LongTable<ThreadColumn> table;
  private final CounterColumns counters;
  private final Dictionary<String> names = new Dictionary<>();
  private final Dictionary<PuSet> masks = new Dictionary<>();

  public ThreadRows(int capacity) {
    this(capacity, new CounterColumns(capacity));
  }

  private ThreadRows(int capacity, CounterColumns counters) {
    this.table = new LongTable<>(COLUMNS, capacity);
    this.counters = counters;
  }

  /**
   * Reads the columns.
   *
   * @throws IllegalArgumentException if their lengths are wrong, or a dictionary is
   */
  public static ThreadRows decode(ThreadColumns columns) {
    var rows =
        new ThreadRows(
            columns.getCount(),
            CounterCoding.ROUNDED.decode(
                List.of(columns.getCpu(), columns.getWait(), columns.getMigrations()),
                columns.getCountersList(),
                columns.getCount()));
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
    return rows;
  }

  public ThreadColumns encode() {
    var columns = ThreadColumns.newBuilder().setCount(size()).addAllNames(names.values());
    masks.values().forEach(mask -> columns.addMasks(mask.toString()));
    for (ThreadColumn column : COLUMNS) {
      column.set(columns, table.encode(column));
    }
    CounterCoding coding = CounterCoding.ROUNDED;
    return columns
        .setCpu(coding.encode(counters, ThreadCounter.CPU, size()))
        .setWait(coding.encode(counters, ThreadCounter.WAIT, size()))
        .setMigrations(coding.encode(counters, ThreadCounter.MIGRATIONS, size()))
        .addAllCounters(coding.encodeOthers(counters, size()))
        .build();
  }

  /** Appends a thread; the rest is then set through {@link #table} and {@link #counters}. */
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

  public CounterColumns counters() {
    return counters;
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
