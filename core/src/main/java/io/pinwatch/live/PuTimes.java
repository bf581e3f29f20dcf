package io.pinwatch.live;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongDoubleHashMap;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.PuTimesState;

/** The milliseconds that each thread, by its row, has spent on each PU. */
final class PuTimes {
  interface Visitor {
    void visit(int row, int pu, double millis);
  }

  // Most threads stay put, so the time on a thread's latest PU is kept outside the map.
  private final IntArrayList latestPu = new IntArrayList();
  private final DoubleArrayList latestTime = new DoubleArrayList();
  private final LongDoubleHashMap earlier = new LongDoubleHashMap();

  void add(int row, int pu, double millis) {
    while (latestPu.size() <= row) {
      latestPu.add(pu);
      latestTime.add(0);
    }
    if (latestPu.buffer[row] != pu) {
      if (latestTime.buffer[row] > 0) {
        earlier.addTo(key(row, latestPu.buffer[row]), latestTime.buffer[row]);
      }
      latestPu.buffer[row] = pu;
      latestTime.buffer[row] = earlier.remove(key(row, pu));
    }
    latestTime.buffer[row] += millis;
  }

  /** Visits each pair of thread and PU once, in no order. */
  void forEach(Visitor visitor) {
    for (int row = 0; row < latestPu.size(); row++) {
      if (latestTime.buffer[row] > 0) {
        visitor.visit(row, latestPu.buffer[row], latestTime.buffer[row]);
      }
    }
    for (var cell : earlier) {
      visitor.visit((int) (cell.key / PuSet.MAX_PUS), (int) (cell.key % PuSet.MAX_PUS), cell.value);
    }
  }

  /**
   * Adds another's times.
   *
   * @param moved the row here of each row there, or -1 to leave it out
   */
  void addAll(PuTimes other, int[] moved) {
    other.forEach(
        (row, pu, millis) -> {
          if (moved[row] >= 0) {
            add(moved[row], pu, millis);
          }
        });
  }

  PuTimesState save() {
    var state = PuTimesState.newBuilder();
    forEach((row, pu, millis) -> state.addThread(row).addPu(pu).addTime(millis));
    return state.build();
  }

  void restore(PuTimesState state) {
    for (int cell = 0; cell < state.getThreadCount(); cell++) {
      add(state.getThread(cell), state.getPu(cell), state.getTime(cell));
    }
  }

  private static long key(int row, int pu) {
    return (long) row * PuSet.MAX_PUS + pu;
  }
}
