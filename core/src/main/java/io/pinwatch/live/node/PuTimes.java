package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import io.pinwatch.frame.DeltaCoding;
import io.pinwatch.wire.PuTimesState;
import java.util.Arrays;

/**
 * The microseconds that each thread, by its row, has spent on each PU. A cell is a single number:
 * the PU, and below it the time.
 *
 * <p>Unpinned threads visit every PU in the end. So once the table is full, a thread with many
 * cells gives up the smaller half of them when it visits yet another PU. Their time is then
 * unlisted: it still counts for the thread and for the PU, but no longer for the pair.
 */
public final class PuTimes {
  public interface Visitor {
    void visit(int row, int pu, long micros);
  }

  /** The table is full with so many cells beyond each thread's first. */
  static final int MOST_CELLS = 20_000;

  /** A thread may have so many further cells even in a full table. */
  static final int CELLS_FOR_A_THREAD = 32;

  private static final int TIME_BITS = 49;
  private static final int PU_BITS = Long.SIZE - 1 - TIME_BITS;
  private static final long LONGEST = (1L << TIME_BITS) - 1;
  private static final long FREE = Long.MAX_VALUE;
  private static final long[] NONE = {};

  /** Most threads stay put, so each one's first cell is kept apart. */
  private final LongArrayList first = new LongArrayList();

  /** By row, the further cells: sorted, and followed by free ones. */
  private long[][] further = {};

  private int furtherCount;

  private final IntLongHashMap unlistedByThread = new IntLongHashMap(0);
  private final IntLongHashMap unlistedByPu = new IntLongHashMap(0);

  void add(int row, int pu, long micros) {
    add(row, pu, micros, MOST_CELLS);
  }

  /** For times from a source that is bounded itself. */
  void addExactly(int row, int pu, long micros) {
    add(row, pu, micros, Integer.MAX_VALUE);
  }

  private void add(int row, int pu, long micros, int mostCells) {
    while (first.size() <= row) {
      first.add(FREE);
    }
    long[] cells = first.buffer;
    int index = row;
    if (cells[row] == FREE) {
      cells[row] = cellOf(pu);
    } else if (puOf(cells[row]) != pu) {
      index = reserve(row, pu, mostCells);
      cells = further[row];
    }
    cells[index] += Math.min(micros, LONGEST - timeOf(cells[index]));
  }

  /** Returns the PU's place among the row's further cells. */
  private int reserve(int row, int pu, int mostCells) {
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
    if (furtherCount >= mostCells
        && cells.length >= CELLS_FOR_A_THREAD
        && cells[CELLS_FOR_A_THREAD - 1] != FREE) {
      unlistSmallerHalf(row);
      return reserve(row, pu, Integer.MAX_VALUE);
    }
    furtherCount++;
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

  private void unlistSmallerHalf(int row) {
    long[] cells = further[row];
    int count = cells.length;
    while (cells[count - 1] == FREE) {
      count--;
    }
    // The time above the PU, so that cells sort by their time.
    long[] byTime = new long[count];
    Arrays.setAll(byTime, at -> (timeOf(cells[at]) << PU_BITS) | puOf(cells[at]));
    Arrays.sort(byTime);
    long[] kept = new long[count - count / 2];
    long unlisted = 0;
    for (int at = 0; at < count; at++) {
      int pu = (int) (byTime[at] & ((1 << PU_BITS) - 1));
      long micros = byTime[at] >> PU_BITS;
      if (at < count / 2) {
        unlisted += micros;
        unlistedByPu.addTo(pu, micros);
      } else {
        kept[at - count / 2] = cellOf(pu) + micros;
      }
    }
    Arrays.sort(kept);
    further[row] = kept;
    furtherCount -= count / 2;
    unlistedByThread.addTo(row, unlisted);
  }

  /** Whether any time is unlisted. */
  public boolean isCoarse() {
    return !unlistedByThread.isEmpty();
  }

  public long unlistedOfThread(int row) {
    return unlistedByThread.get(row);
  }

  /** Gives the unlisted time on each PU, with the row -1. */
  public void forEachUnlisted(Visitor visitor) {
    for (IntLongCursor each : unlistedByPu) {
      visitor.visit(-1, each.key, each.value);
    }
  }

  /** Visits each listed pair of thread and PU that has any time, thread by thread. */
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
            addExactly(moved[row], pu, micros);
          }
        });
    for (IntLongCursor each : other.unlistedByThread) {
      if (moved[each.key] >= 0) {
        unlistedByThread.addTo(moved[each.key], each.value);
      }
    }
    other.forEachUnlisted((_, pu, micros) -> unlistedByPu.addTo(pu, micros));
  }

  PuTimesState save() {
    var rows = new LongArrayList(first.size());
    var cells = new LongArrayList(first.size());
    forEach(
        (row, pu, micros) -> {
          rows.add(row);
          cells.add(cellOf(pu) + micros);
        });
    var state = PuTimesState.newBuilder();
    for (IntLongCursor each : unlistedByThread) {
      state.putUnlistedByThread(each.key, each.value);
    }
    forEachUnlisted((_, pu, micros) -> state.putUnlistedByPu(pu, micros));
    return state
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
      addExactly((int) rows[index], (int) pus[index], micros[index]);
    }
    state.getUnlistedByThreadMap().forEach(unlistedByThread::addTo);
    state.getUnlistedByPuMap().forEach(unlistedByPu::addTo);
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
