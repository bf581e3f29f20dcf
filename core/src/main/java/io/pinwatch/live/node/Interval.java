package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntArrayList;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.topology.Distance;
import io.pinwatch.wire.Quota;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job did on a node between two of its frames. Its ends are milliseconds on the node's
 * clock, and its threads' times are microseconds.
 */
final class Interval {
  /** Each list below holds entries of this many numbers, so that a window costs little memory. */
  static final int FIELDS = 4;

  final long from;
  final long to;
  final NodeBusy busy;
  final long[] moves = new long[Distance.ALL.size()];
  final List<Quota> quotas = new ArrayList<>();
  long cpu;
  long waited;
  long migrations;
  long unseen;

  /** The milliseconds of CPU time that the trace placed. */
  double traced;

  RegionSpan regions = RegionSpan.NONE;

  /** Row, CPU time, wait, and the one PU on which it ran or else -1. Sleepers are left out. */
  final IntArrayList threads;

  /** Row, migrations, and the changes of core and of NUMA node among them. */
  final IntArrayList movers;

  /** Laid out as the threads are, for each PU of a thread that ran on several. */
  private final IntArrayList splits;

  /**
   * Starts an empty interval.
   *
   * @param spent gives up its lists: they live just long enough to be dear to the garbage collector
   */
  Interval(long from, long to, NodeBusy busy, int expectedThreads, @Nullable Interval spent) {
    this.from = from;
    this.to = to;
    this.busy = busy;
    this.threads =
        spent == null ? new IntArrayList(expectedThreads * FIELDS) : emptied(spent.threads);
    this.movers = spent == null ? new IntArrayList() : emptied(spent.movers);
    this.splits = spent == null ? new IntArrayList() : emptied(spent.splits);
  }

  private static IntArrayList emptied(IntArrayList list) {
    list.elementsCount = 0;
    return list;
  }

  int awake() {
    return threads.size() / FIELDS;
  }

  boolean hasLength() {
    return to > from;
  }

  void addThread(int row, long cpu, long wait, int pu) {
    if (cpu + wait > 0) {
      add(threads, row, cpu, wait, pu);
      this.cpu += cpu;
      waited += wait;
    }
  }

  void addSplit(int row, int pu, long cpu) {
    add(splits, row, cpu, 0, pu);
  }

  void addMoves(int row, long migrations, long coreChanges, long numaChanges) {
    if (migrations + coreChanges + numaChanges > 0) {
      add(movers, row, migrations, coreChanges, numaChanges);
      this.migrations += migrations;
    }
  }

  private static void add(IntArrayList list, int row, long first, long second, long third) {
    list.add(row, (int) Math.min(first, Integer.MAX_VALUE));
    list.add((int) Math.min(second, Integer.MAX_VALUE), (int) Math.min(third, Integer.MAX_VALUE));
  }

  void forEachPuTime(PuTimes.Visitor visitor) {
    for (IntArrayList list : List.of(threads, splits)) {
      int[] fields = list.buffer;
      for (int i = 0; i < list.size(); i += FIELDS) {
        if (fields[i + 3] >= 0) {
          visitor.visit(fields[i], fields[i + 3], fields[i + 1]);
        }
      }
    }
  }

  void renumber(int[] moved) {
    for (IntArrayList list : List.of(threads, movers, splits)) {
      for (int i = 0; i < list.size(); i += FIELDS) {
        list.buffer[i] = moved[list.buffer[i]];
      }
    }
  }
}
