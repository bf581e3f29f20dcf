package io.pinwatch.live.node;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A set of times on a node's clock, as spans that exclude their start and include their end. */
final class TimeRanges {
  /** Beyond this many, the oldest gap is given up. */
  private static final int MOST = 64;

  private final TreeMap<Long, Long> ends = new TreeMap<>();

  void add(long from, long to) {
    Map.Entry<Long, Long> before = ends.floorEntry(from);
    Long next = ends.remove(to);
    ends.merge(
        before != null && before.getValue() >= from ? before.getKey() : from,
        next == null ? to : next,
        Math::max);
    if (ends.size() > MOST) {
      long first = ends.pollFirstEntry().getKey();
      ends.put(first, ends.pollFirstEntry().getValue());
    }
  }

  boolean overlaps(long from, long to) {
    Map.Entry<Long, Long> before = ends.lowerEntry(to);
    return before != null && before.getValue() > from;
  }

  List<Long> save() {
    return ends.entrySet().stream()
        .flatMap(span -> Stream.of(span.getKey(), span.getValue()))
        .toList();
  }

  void restore(List<Long> pairs) {
    for (int i = 0; i < pairs.size(); i += 2) {
      ends.put(pairs.get(i), pairs.get(i + 1));
    }
  }
}
