package io.pinwatch.bench.cluster;

import com.google.protobuf.ByteString;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.testing.Topologies;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.util.List;
import java.util.stream.IntStream;

/** A node of four NUMA nodes with SMT, divided into eight slots of whole cores: one for a rank. */
final class Hardware {
  static final int SLOTS = 8;

  final Topology topology;
  final ByteString machine;
  final int pus;
  final int pusPerSlot;
  private final List<PuSet> masks;

  Hardware(int pus) {
    if (pus < 1 || pus % (2 * SLOTS) != 0 || pus > PuSet.MAX_PUS) {
      throw new IllegalArgumentException(
          "a node's threads must be a multiple of 16 up to " + PuSet.MAX_PUS + ", not " + pus);
    }
    this.pus = pus;
    pusPerSlot = pus / SLOTS;
    topology = Topologies.of(4, pus / 8, 2, "");
    machine = TopologyCoding.encode(topology);
    masks =
        IntStream.range(0, SLOTS)
            .mapToObj(slot -> IntStream.range(0, pusPerSlot).map(at -> pu(slot, at)).toArray())
            .map(PuSet::of)
            .toList();
  }

  /** A slot's PUs: the first of each core, then their siblings. */
  int pu(int slot, int index) {
    int cores = pusPerSlot / 2;
    return slot * cores + index % cores + index / cores * (pus / 2);
  }

  int slotOf(int pu) {
    return pu % (pus / 2) / (pusPerSlot / 2);
  }

  PuSet mask(int slot) {
    return masks.get(slot);
  }
}
