package io.pinwatch.live.node;

import com.carrotsearch.hppc.LongArrayList;
import io.pinwatch.frame.DeltaCoding;
import io.pinwatch.wire.PuTimesState;
import java.util.Arrays;

/**
 * The microseconds that each thread, by its row, has spent on each PU. Unpinned threads visit every
 * PU in the end, so a cell is a single number: the PU, and below it the time.
 */
public final class PuTimes {
  public interface Visitor {
    void visit(int row, int pu, long micros);
  }

  private static final int TIME_BITS = 49;
  private static final long LONGEST = (1L << TIME_BITS) - 1;
  private static final long FREE = Long.MAX_VALUE;
  private static final long[] NONE = {};

  /** Most threads stay put, so each one's first cell is kept apart. */
  private final LongArrayList first = new LongArrayList();

  /** By row, the further cells: sorted, and followed by free ones. */
  private long[][] further = {};

  void add(int row, int pu, long micros) {
    while (first.size() <= row) {
      first.add(FREE);
    }
    long[] cells = first.buffer;
    int index = row;
    if (cells[row] == FREE) {
      cells[row] = cellOf(pu);
    } else if (puOf(cells[row]) != pu) {
      index = reserve(row, pu);
      cells = further[row];
    }
    cells[index] += Math.min(micros, LONGEST - timeOf(cells[index]));
  }

  /** Returns the PU's place among the row's further cells. */
  private int reserve(int row, int pu) {
    if (row >= further.length) {
      int known = further.length;
      further = Arrays.copyOf(further, first.buffer.length);
      Arrays.fill(further, known, further.length, NONE);
    }
    long[] cells = further[row];
    int found = Arrays.binarySearch(cells, cellOf(pu));
    int index = found < 0 ? -found - 1 : found;
    if (index < cells.length && puOf(cells[index]) == pu) {
      return index;
    }
    if (cells.length == 0 || cells[cells.length - 1] != FREE) {
      int full = cells.length;
      cells = Arrays.copyOf(cells, full + full / 4 + 4);
      Arrays.fill(cells, full, cells.length, FREE);
      further[row] = cells;
    }
    System.arraycopy(cells, index, cells, index + 1, cells.length - index - 1);
    cells[index] = cellOf(pu);
    return index;
  }

  /** Visits each pair of thread and PU that has any time, thread by thread. */
  void forEach(Visitor visitor) {
    for (int row = 0; row < first.size(); row++) {
      visit(visitor, row, first.buffer[row]);
      for (long cell : row < further.length ? further[row] : NONE) {
        visit(visitor, row, cell);
      }
    }
  }

  private static void visit(Visitor visitor, int row, long cell) {
    if (cell != FREE && timeOf(cell) > 0) {
      visitor.visit(row, puOf(cell), timeOf(cell));
    }
  }

  /**
   * Adds another's times.
   *
   * @param moved the row here of each row there, or -1 to leave it out
   */
  void addAll(PuTimes other, int[] moved) {
    other.forEach(
        (row, pu, micros) -> {
          if (moved[row] >= 0) {
            add(moved[row], pu, micros);
          }
        });
  }

  PuTimesState save() {
    var rows = new LongArrayList(first.size());
    var cells = new LongArrayList(first.size());
    forEach(
        (row, pu, micros) -> {
          rows.add(row);
          cells.add(cellOf(pu) + micros);
        });
    return PuTimesState.newBuilder()
        .setCount(rows.size())
        .setThread(DeltaCoding.encode(rows.size(), rows::get))
        .setPu(DeltaCoding.encode(rows.size(), index -> puOf(cells.get(index))))
        .setMicros(DeltaCoding.encode(rows.size(), index -> timeOf(cells.get(index))))
        .build();
  }

  void restore(PuTimesState state) {
    long[] rows = DeltaCoding.decode(state.getThread(), state.getCount());
    long[] pus = DeltaCoding.decode(state.getPu(), state.getCount());
    long[] micros = DeltaCoding.decode(state.getMicros(), state.getCount());
    for (int index = 0; index < rows.length; index++) {
      add((int) rows[index], (int) pus[index], micros[index]);
    }
  }

  private static long cellOf(int pu) {
    return (long) pu << TIME_BITS;
  }

  private static int puOf(long cell) {
    return (int) (cell >> TIME_BITS);
  }

  private static long timeOf(long cell) {
    return cell & LONGEST;
  }
}
