package io.pinwatch.live;

import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.measure.Load;
import io.pinwatch.measure.Usage;
import io.pinwatch.wire.Quota;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** A stint's latest intervals, which follow each other without a gap. */
final class Window {
  // Longer than this between two frames, and their difference says nothing about now.
  static final long LONGEST_INTERVAL = 15_000;
  private static final long LONGEST_WINDOW = 300_000;
  // Frames come a little early or late.
  static final long JITTER = 100;

  private final List<Interval> intervals = new ArrayList<>();

  void add(Interval interval) {
    if (interval.to - interval.from > LONGEST_INTERVAL) {
      intervals.clear();
    } else if (interval.to > interval.from) {
      intervals.add(interval);
      keep(LONGEST_WINDOW);
    }
  }

  void keep(long millis) {
    intervals.subList(0, intervals.size() - last(millis).size()).clear();
  }

  void clear() {
    intervals.clear();
  }

  boolean isEmpty() {
    return intervals.isEmpty();
  }

  long start() {
    return intervals.getFirst().from;
  }

  void renumber(int[] moved) {
    intervals.forEach(interval -> interval.renumber(moved));
  }

  /** The fewest of the latest intervals that cover the given time. */
  List<Interval> last(long millis) {
    int first = Math.max(0, intervals.size() - 1);
    while (first > 0 && intervals.getLast().to - intervals.get(first).from < millis - JITTER) {
      first--;
    }
    return intervals.subList(first, intervals.size());
  }

  /**
   * Adds the intervals up, into the usage of the given ledger rows and the load that it returns.
   */
  static Load sum(
      List<Interval> intervals, int[] rows, Usage usage, Map<Integer, Long> memoryBytes) {
    int[] places = new int[rows.length == 0 ? 0 : rows[rows.length - 1] + 1];
    for (int i = 0; i < rows.length; i++) {
      places[rows[i]] = i;
    }
    var onPu = new IntDoubleHashMap(Math.min(rows.length, 256));
    var quotas = new HashMap<String, Quota>();
    long unseen = 0;
    for (Interval interval : intervals) {
      interval.addTo(usage, places, onPu);
      interval.quotas.forEach(
          quota -> quotas.merge(quota.getCgroup(), quota, (sum, more) -> combine(more, sum, 1)));
      unseen += interval.unseen;
    }
    IntToDoubleFunction busy =
        pu ->
            intervals.stream()
                .mapToDouble(
                    interval -> interval.busy.share(pu) * (interval.to - interval.from) / 1000.0)
                .sum();
    return new Load(onPu, busy, unseen / 1000.0, quotas.values(), memoryBytes);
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
