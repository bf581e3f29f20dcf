package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import java.util.Arrays;

/** Rows of numbers in one growing array, so that thousands of threads need no object each. */
@SuppressWarnings("EnumOrdinal") // Ordinals only address memory, and are never stored.
public final class LongTable<C extends Enum<C>> {
  private final int width;
  private long[] cells;
  private int size;

  public LongTable(C[] columns, int capacity) {
    this.width = columns.length;
    this.cells = new long[width * capacity];
  }

  public int size() {
    return size;
  }

  /** Appends a row of zeros, and returns its index. */
  public int addRow() {
    if ((size + 1) * width > cells.length) {
      cells = Arrays.copyOf(cells, (size + size / 2 + 8) * width);
    }
    Arrays.fill(cells, size * width, (size + 1) * width, 0);
    return size++;
  }

  /** Makes room for so many rows, and no more, if it has none yet. */
  public void reserve(int rows) {
    if (cells.length == 0) {
      cells = new long[rows * width];
    }
  }

  public void copyRow(int from, int to) {
    System.arraycopy(cells, from * width, cells, to * width, width);
  }

  /** Drops the last rows, or takes up rows of the capacity that it was made with. */
  public void resize(int rows) {
    size = rows;
  }

  ByteString encode(C column) {
    return DeltaCoding.encode(cells, column.ordinal(), width, size);
  }

  /** Fills a column from the wire. A missing one is unknown throughout. */
  void decode(C column, ByteString values) {
    if (values.isEmpty()) {
      for (int row = 0; row < size; row++) {
        set(row, column, ThreadRows.UNKNOWN);
      }
    } else {
      DeltaCoding.decodeInto(cells, column.ordinal(), width, size, values);
    }
  }

  public long get(int row, C column) {
    return cells[row * width + column.ordinal()];
  }

  public int getInt(int row, C column) {
    return (int) get(row, column);
  }

  public void set(int row, C column, long value) {
    cells[row * width + column.ordinal()] = value;
  }

  public void add(int row, C column, long amount) {
    cells[row * width + column.ordinal()] += amount;
  }

  /** Raises a cell to the value if that is higher, and returns by how much it rose. */
  public long raise(int row, C column, long value) {
    long rise = Math.max(0, value - get(row, column));
    add(row, column, rise);
    return rise;
  }
}
