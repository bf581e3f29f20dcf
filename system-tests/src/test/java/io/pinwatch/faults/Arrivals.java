package io.pinwatch.faults;

import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.system.Kafka;
import io.pinwatch.wire.Frame;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Which frames Kafka holds, read without the help of the analysis. */
final class Arrivals {
  /** The frames' numbers, by node and by the start of its collector. */
  private final Map<String, Map<Long, BitSet>> numbers = new HashMap<>();

  private int records;

  Arrivals(Kafka kafka) throws BadFrameException {
    for (var record : kafka.records("pinwatch.frames")) {
      Frame frame = Frames.decode(record.value());
      numbers
          .computeIfAbsent(frame.getNode(), _ -> new HashMap<>())
          .computeIfAbsent(frame.getCollectorStart(), _ -> new BitSet())
          .set((int) frame.getNumber());
      records++;
    }
  }

  /** The seconds of a simulated node. */
  BitSet of(SimulatedCluster.Node node) {
    return numbers.getOrDefault(node.name(), Map.of()).getOrDefault(0L, new BitSet());
  }

  int missingUpTo(int second, SimulatedCluster.Node node) {
    return second + 1 - of(node).get(0, second + 1).cardinality();
  }

  /** Frames missing before the last that arrived from each real collector, which count from 1. */
  int gaps(String node) {
    return numbers.get(node).values().stream()
        .mapToInt(arrived -> arrived.length() - 1 - arrived.cardinality())
        .sum();
  }

  int collectors(String node) {
    return numbers.get(node).size();
  }

  int distinct() {
    return numbers.values().stream()
        .flatMap(node -> node.values().stream())
        .mapToInt(BitSet::cardinality)
        .sum();
  }

  int repeated() {
    return records - distinct();
  }
}
