package io.pinwatch.live.node;

import io.pinwatch.frame.LongTable;
import io.pinwatch.measure.NodeLoad;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.wire.Quota;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The sums over intervals that follow each other. They are whole numbers, so the oldest interval
 * can be taken out again exactly, and a rolling window is never added up anew.
 */
final class WindowTotals {
  enum Count {
    CPU,
    WAIT,
    MIGRATIONS,
    CORE_CHANGES,
    NUMA_CHANGES
  }

  private static final Count[] COUNTS = Count.values();

  private final List<Interval> intervals = new ArrayList<>();
  private final LongTable<Count> threads;
  private long[] puMicros = new long[0];

  WindowTotals(List<Interval> first, int expectedThreads) {
    threads = new LongTable<>(COUNTS, expectedThreads);
    threads.resize(expectedThreads);
    first.forEach(this::add);
  }

  void add(Interval interval) {
    intervals.add(interval);
    count(interval, 1);
  }

  Interval removeOldest() {
    count(intervals.getFirst(), -1);
    return intervals.removeFirst();
  }

  private void count(Interval interval, long sign) {
    int[] fields = interval.threads.buffer;
    for (int i = 0; i < interval.threads.size(); i += Interval.FIELDS) {
      int row = reach(fields[i]);
      threads.add(row, Count.CPU, sign * fields[i + 1]);
      threads.add(row, Count.WAIT, sign * fields[i + 2]);
    }
    fields = interval.movers.buffer;
    for (int i = 0; i < interval.movers.size(); i += Interval.FIELDS) {
      int row = reach(fields[i]);
      threads.add(row, Count.MIGRATIONS, sign * fields[i + 1]);
      threads.add(row, Count.CORE_CHANGES, sign * fields[i + 2]);
      threads.add(row, Count.NUMA_CHANGES, sign * fields[i + 3]);
    }
    interval.forEachPuTime(
        (_, pu, micros) -> {
          if (pu >= puMicros.length) {
            puMicros = Arrays.copyOf(puMicros, Math.max(2 * pu, 64));
          }
          puMicros[pu] += sign * micros;
        });
  }

  private int reach(int row) {
    while (threads.size() <= row) {
      threads.addRow();
    }
    return row;
  }

  List<Interval> intervals() {
    return intervals;
  }

  long from() {
    return intervals.getFirst().from;
  }

  long to() {
    return intervals.getLast().to;
  }

  double seconds() {
    return (to() - from()) / 1000.0;
  }

  long get(int row, Count count) {
    return row < threads.size() ? threads.get(row, count) : 0;
  }

  long unseen() {
    return sum(interval -> interval.unseen);
  }

  long moves(int distance) {
    return sum(interval -> interval.moves[distance]);
  }

  long sum(ToLongFunction<Interval> value) {
    long sum = 0;
    for (Interval interval : intervals) {
      sum += value.applyAsLong(interval);
    }
    return sum;
  }

  /** What the threads in the given rows of the thread totals did. */
  ThreadUsage usage(ThreadTotals totals, int[] rows) {
    ThreadUsage usage = totals.lives(rows, from());
    for (int i = 0; i < rows.length; i++) {
      usage.cpu[i] = get(rows[i], Count.CPU) / 1e6;
      usage.wait[i] += get(rows[i], Count.WAIT) / 1e6;
      usage.migrations[i] += (double) get(rows[i], Count.MIGRATIONS);
      usage.coreChanges[i] = (double) get(rows[i], Count.CORE_CHANGES);
      usage.numaChanges[i] = (double) get(rows[i], Count.NUMA_CHANGES);
    }
    return usage;
  }

  NodeLoad load(Map<Integer, Long> memoryBytes) {
    var quotas = new HashMap<String, Quota>();
    for (Interval interval : intervals) {
      for (Quota quota : interval.quotas) {
        quotas.merge(quota.getCgroup(), quota, (sum, more) -> combine(more, sum, 1));
      }
    }
    return new NodeLoad(
        pu -> pu >= 0 && pu < puMicros.length ? puMicros[pu] / 1e6 : 0,
        this::busy,
        unseen() / 1000.0,
        quotas.values(),
        memoryBytes);
  }

  private double busy(int pu) {
    double millis = 0;
    for (Interval interval : intervals) {
      millis += interval.busy.share(pu) * (interval.to - interval.from);
    }
    return millis / 1000;
  }

  RegionSpan regions() {
    return RegionSpan.join(intervals.stream().map(interval -> interval.regions).toList());
  }

  /** The first quota, with the second one's counts added (sign 1) or taken away (sign -1). */
  static Quota combine(Quota quota, Quota other, int sign) {
    return quota.toBuilder()
        .setPeriods(Math.max(0, quota.getPeriods() + sign * other.getPeriods()))
        .setThrottledPeriods(
            Math.max(0, quota.getThrottledPeriods() + sign * other.getThrottledPeriods()))
        .setThrottled(Math.max(0, quota.getThrottled() + sign * other.getThrottled()))
        .build();
  }
}
