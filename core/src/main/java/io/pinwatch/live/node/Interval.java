package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import io.pinwatch.frame.CounterColumns;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.Distance;
import io.pinwatch.wire.Quota;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job did on a node between two frames. Its ends are milliseconds on the node's clock. */
final class Interval {
  private static final int[] NONE = {};
  private static final int PUS_FOR_A_THREAD = 8;
  private static final int SPARE_PU_TIMES = 1024;

  final long from;
  final long to;
  final NodeBusy busy;
  final long[] moves = new long[Distance.ALL.size()];
  final List<Quota> quotas = new ArrayList<>();

  /** Milliseconds of CPU time: of threads that ended unseen, and what the trace placed. */
  long unseen;

  double traced;
  RegionSpan regions = RegionSpan.NONE;

  /** The rows of the threads that did anything. Resting ones take no memory. */
  private final IntArrayList rows;

  /** For each counter, what it rose by for each of those threads; missing entries are 0. */
  private final int[][] rises = new int[ThreadCounter.ALL.size()][];

  private final long[] sums = new long[ThreadCounter.ALL.size()];

  /**
   * Three numbers for each entry: a row, a PU, and the microseconds that it ran there. The row is
   * -1 for a sum of several threads' short stays.
   */
  private final IntArrayList puTimes;

  /**
   * Starts an empty interval.
   *
   * @param spent one that has left the window; reusing its arrays spares the garbage collector
   */
  Interval(long from, long to, NodeBusy busy, int expectedThreads, @Nullable Interval spent) {
    this.from = from;
    this.to = to;
    this.busy = busy;
    this.rows = spent == null ? new IntArrayList(expectedThreads) : spent.rows;
    this.puTimes = spent == null ? new IntArrayList(3 * expectedThreads) : spent.puTimes;
    rows.elementsCount = 0;
    puTimes.elementsCount = 0;
    for (int counter = 0; counter < rises.length; counter++) {
      rises[counter] = spent == null || spent.sums[counter] == 0 ? NONE : spent.rises[counter];
      Arrays.fill(rises[counter], 0);
    }
  }

  int activeThreads() {
    return rows.size();
  }

  boolean hasLength() {
    return to > from;
  }

  long sum(ThreadCounter counter) {
    return sums[counter.index()];
  }

  /** All counters of one thread must be added before those of the next. */
  void add(int row, ThreadCounter counter, long rise) {
    if (rise > 0) {
      if (rows.isEmpty() || rows.get(rows.size() - 1) != row) {
        rows.add(row);
      }
      int index = counter.index();
      if (rises[index].length < rows.size()) {
        rises[index] = Arrays.copyOf(rises[index], rows.buffer.length);
      }
      rises[index][rows.size() - 1] = capped(rise);
      sums[index] += rise;
    }
  }

  void addPuTime(int row, int pu, long micros) {
    puTimes.add(row, pu);
    puTimes.add(capped(micros));
  }

  /** If its threads have visited very many PUs, keeps their short stays only as a sum by PU. */
  void boundPuTimes() {
    if (puTimes.size() / 3 <= PUS_FOR_A_THREAD * rows.size() + SPARE_PU_TIMES) {
      return;
    }
    var shortStays = new IntLongHashMap();
    int[] entries = puTimes.toArray();
    puTimes.release();
    for (int i = 0; i < entries.length; i += 3) {
      if (entries[i + 2] >= (to - from) * 1000 / PUS_FOR_A_THREAD) {
        puTimes.add(entries, i, 3);
      } else {
        shortStays.addTo(entries[i + 1], entries[i + 2]);
      }
    }
    for (IntLongCursor each : shortStays) {
      addPuTime(-1, each.key, each.value);
    }
  }

  private static int capped(long value) {
    return (int) Math.min(value, Integer.MAX_VALUE);
  }

  void addTo(CounterColumns totals) {
    for (ThreadCounter counter : ThreadCounter.ALL) {
      int[] column = rises[counter.index()];
      if (sum(counter) > 0) {
        totals.add(counter, rows.buffer, column, Math.min(rows.size(), column.length));
      }
    }
  }

  void forEachPuTime(PuTimes.Visitor visitor) {
    int[] entries = puTimes.buffer;
    for (int i = 0; i < puTimes.size(); i += 3) {
      visitor.visit(entries[i], entries[i + 1], entries[i + 2]);
    }
  }

  void renumber(int[] moved) {
    for (int i = 0; i < rows.size(); i++) {
      rows.buffer[i] = moved[rows.buffer[i]];
    }
    for (int i = 0; i < puTimes.size(); i += 3) {
      puTimes.buffer[i] = puTimes.buffer[i] < 0 ? -1 : moved[puTimes.buffer[i]];
    }
  }
}
