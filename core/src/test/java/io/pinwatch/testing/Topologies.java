package io.pinwatch.testing;

import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.util.stream.IntStream;

/** Machines with more than this one has. */
public final class Topologies {
  private Topologies() {}

  public static Topology flat(int pus) {
    return of(1, pus, 1, "");
  }

  /** As Linux numbers them: each core's first PU, then each core's second. One L3 for each node. */
  public static Topology of(int numaNodes, int coresPerNode, int pusPerCore, String isolated) {
    int cores = numaNodes * coresPerNode;
    return new Topology(
        IntStream.range(0, cores * pusPerCore)
            .mapToObj(
                pu ->
                    new Pu(
                        pu,
                        pu % cores,
                        pu % cores / coresPerNode,
                        pu % cores / coresPerNode,
                        0,
                        null))
            .toList(),
        PuSet.parse(isolated));
  }
}
