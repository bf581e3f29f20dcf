package io.pinwatch.frame;

import io.pinwatch.run.ThreadCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Each thread's counters, by its row. A counter that no thread has takes no memory. */
public final class CounterColumns {
  public static final long UNKNOWN = -1;
  private static final long[] ABSENT = {};

  private final long[][] columns = new long[ThreadCounter.ALL.size()][];
  private final List<ThreadCounter> present = new ArrayList<>();
  private int capacity;

  public CounterColumns(int capacity) {
    this.capacity = capacity;
    Arrays.fill(columns, ABSENT);
  }

  /** The counters that some thread has. */
  public List<ThreadCounter> present() {
    return present;
  }

  /** Sizes the columns that are added from now on. */
  public void expect(int rows) {
    capacity = rows;
  }

  public long get(int row, ThreadCounter counter) {
    long[] column = columns[counter.index()];
    return row < column.length ? column[row] : UNKNOWN;
  }

  public void set(int row, ThreadCounter counter, long value) {
    long[] column = columns[counter.index()];
    if (row >= column.length) {
      if (value == UNKNOWN) {
        return;
      }
      column = grown(counter, row + 1);
      put(counter, column);
    }
    column[row] = value;
  }

  /** Adds amounts to rows within the capacity. In a new column, the other rows are 0. */
  public void add(ThreadCounter counter, int[] rows, int[] amounts, int count) {
    if (columns[counter.index()].length == 0) {
      put(counter, new long[capacity]);
    }
    long[] column = columns[counter.index()];
    for (int i = 0; i < count; i++) {
      column[rows[i]] += amounts[i];
    }
  }

  /** Sets the rows from the first on, up to the second and without it. */
  public void fill(int from, int to, ThreadCounter counter, long value) {
    put(counter, upTo(counter, to));
    Arrays.fill(columns[counter.index()], from, to, value);
  }

  /** The column, with at least so many rows. It may be this object's own array. */
  long[] upTo(ThreadCounter counter, int rows) {
    return rows <= columns[counter.index()].length
        ? columns[counter.index()]
        : grown(counter, rows);
  }

  private long[] grown(ThreadCounter counter, int rows) {
    long[] known = columns[counter.index()];
    long[] column = Arrays.copyOf(known, rows <= capacity ? capacity : rows + rows / 2 + 8);
    Arrays.fill(column, known.length, column.length, UNKNOWN);
    return column;
  }

  public void copyRow(CounterColumns source, int from, int to) {
    for (ThreadCounter counter : source.present) {
      set(to, counter, source.get(from, counter));
    }
  }

  void put(ThreadCounter counter, long[] column) {
    if (!present.contains(counter)) {
      present.add(counter);
    }
    columns[counter.index()] = column;
  }
}
