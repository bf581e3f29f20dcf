package io.pinwatch.live;

import com.carrotsearch.hppc.FloatArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.measure.Usage;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.topology.Distance;
import io.pinwatch.wire.Quota;
import java.util.ArrayList;
import java.util.List;

/**
 * What a job did on a node between two of its frames. Times are milliseconds on the node's clock.
 */
final class Interval {
  private static final int FIELDS = 6;

  final long from;
  final long to;
  final NodeBusy busy;
  final long[] moves = new long[Distance.ALL.size()];
  final List<Quota> quotas = new ArrayList<>();
  long unseen;
  RegionSpan regions = RegionSpan.NONE;

  // Only threads that did something are listed, packed so that a window costs little memory.
  private final IntArrayList threads;
  private final IntArrayList puRows;
  private final IntArrayList pus;
  private final FloatArrayList puMillis;

  Interval(long from, long to, NodeBusy busy, int expectedThreads) {
    this.from = from;
    this.to = to;
    this.busy = busy;
    this.threads = new IntArrayList(expectedThreads * FIELDS);
    this.puRows = new IntArrayList(expectedThreads);
    this.pus = new IntArrayList(expectedThreads);
    this.puMillis = new FloatArrayList(expectedThreads);
  }

  /** CPU time and wait are in microseconds. */
  void addThread(
      int row, long cpu, long wait, long migrations, long coreChanges, long numaChanges) {
    if (cpu + wait + migrations > 0) {
      threads.add(row, (int) cpu);
      threads.add((int) wait, (int) migrations);
      threads.add((int) coreChanges, (int) numaChanges);
    }
  }

  void addPuTime(int row, int pu, double millis) {
    puRows.add(row);
    pus.add(pu);
    puMillis.add((float) millis);
  }

  void forEachPuTime(PuTimes.Visitor visitor) {
    for (int i = 0; i < pus.size(); i++) {
      visitor.visit(puRows.buffer[i], pus.buffer[i], puMillis.buffer[i]);
    }
  }

  void trim() {
    puRows.trimToSize();
    threads.trimToSize();
    pus.trimToSize();
    puMillis.trimToSize();
  }

  /**
   * Adds this interval to a window's sums.
   *
   * @param places each ledger row's index in the usage
   */
  void addTo(Usage usage, int[] places, IntDoubleHashMap onPu) {
    int[] fields = threads.buffer;
    for (int i = 0; i < threads.size(); i += FIELDS) {
      int thread = places[fields[i]];
      usage.cpu[thread] += fields[i + 1] / 1e6;
      usage.wait[thread] += fields[i + 2] / 1e6;
      usage.migrations[thread] += fields[i + 3];
      usage.coreChanges[thread] += fields[i + 4];
      usage.numaChanges[thread] += fields[i + 5];
    }
    for (int i = 0; i < pus.size(); i++) {
      onPu.addTo(pus.buffer[i], puMillis.buffer[i] / 1000.0);
    }
  }

  void renumber(int[] moved) {
    for (int i = 0; i < threads.size(); i += FIELDS) {
      threads.buffer[i] = moved[threads.buffer[i]];
    }
    for (int i = 0; i < puRows.size(); i++) {
      puRows.buffer[i] = moved[puRows.buffer[i]];
    }
  }
}
