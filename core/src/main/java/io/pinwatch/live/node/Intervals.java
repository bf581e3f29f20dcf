package io.pinwatch.live.node;

import io.pinwatch.frame.CounterColumns;
import io.pinwatch.measure.NodeLoad;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.run.Neighbour;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Quota;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** One or more intervals that follow each other, and their sums. */
record Intervals(List<Interval> all) {
  long from() {
    return all.getFirst().from;
  }

  long to() {
    return all.getLast().to;
  }

  double seconds() {
    return (to() - from()) / 1000.0;
  }

  /** The fewest of the latest intervals that cover the given time. */
  Intervals last(long millis) {
    int first = all.size() - 1;
    while (first > 0 && to() - all.get(first).from < millis - Window.JITTER) {
      first--;
    }
    return new Intervals(all.subList(first, all.size()));
  }

  long unseen() {
    return sum(interval -> interval.unseen);
  }

  long sum(ToLongFunction<Interval> value) {
    long sum = 0;
    for (Interval interval : all) {
      sum += value.applyAsLong(interval);
    }
    return sum;
  }

  CounterColumns rises(int threads) {
    var rises = new CounterColumns(threads);
    all.forEach(interval -> interval.addTo(rises));
    return rises;
  }

  /** What the threads in the given rows did. */
  ThreadUsage usage(ThreadTotals totals, int[] rows) {
    return totals.usage(rows, from(), rises(totals.table().size()));
  }

  NodeLoad load(
      Topology topology,
      Map<Integer, Long> memoryBytes,
      Function<PuSet, List<Neighbour>> neighbours) {
    double[] own = new double[topology.pus().getLast().pu() + 1];
    var quotas = new HashMap<String, Quota>();
    for (Interval interval : all) {
      interval.forEachPuTime(
          (_, pu, micros) -> {
            if (pu < own.length) {
              own[pu] += (double) micros;
            }
          });
      for (Quota quota : interval.quotas) {
        quotas.merge(quota.getCgroup(), quota, (sum, more) -> combine(more, sum, 1));
      }
    }
    return new NodeLoad(
        pu -> pu >= 0 && pu < own.length ? own[pu] / 1e6 : 0,
        this::busy,
        unseen() / 1000.0,
        quotas.values(),
        memoryBytes,
        neighbours);
  }

  private double busy(int pu) {
    double millis = 0;
    for (Interval interval : all) {
      millis += interval.busy.share(pu) * (interval.to - interval.from);
    }
    return millis / 1000;
  }

  RegionSpan regions() {
    return RegionSpan.join(all.stream().map(interval -> interval.regions).toList());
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
