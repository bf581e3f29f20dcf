package io.pinwatch.findings;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.NodeLoad;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * Fires when a NUMA node's share of the job's anonymous memory exceeds its share of the job's CPU
 * time by 0.4. Nodes without PUs do not count, nor do jobs that idle or hold little memory.
 */
final class RemoteMemory implements NodeRule {
  // Less than this largely lives in the caches.
  private static final long LEAST_BYTES = 256L << 20;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    NodeLoad load = activity.load();
    if (load.memoryBytes().size() < 2) {
      return Optional.empty();
    }
    var cpu = new TreeMap<Integer, Double>();
    for (Pu pu : activity.allocation().topology().pus()) {
      if (pu.numa() != null) {
        cpu.merge(pu.numa(), load.own().applyAsDouble(pu.pu()), Double::sum);
      }
    }
    ToDoubleFunction<Integer> bytes = node -> load.memoryBytes().getOrDefault(node, 0L);
    double allBytes = cpu.keySet().stream().mapToDouble(bytes).sum();
    double allCpu = cpu.values().stream().mapToDouble(Double::doubleValue).sum();
    if (allBytes < LEAST_BYTES || allCpu < Rules.STEADY_DEMAND * activity.span()) {
      return Optional.empty();
    }
    for (var node : cpu.entrySet()) {
      double memoryShare = bytes.applyAsDouble(node.getKey()) / allBytes;
      double cpuShare = node.getValue() / allCpu;
      if (memoryShare - cpuShare >= limits.remoteMemory()) {
        return new FindingDraft(Cause.FIRST_TOUCH)
            .evidence("numa_node", node.getKey())
            .evidence("memory_ratio", memoryShare)
            .evidence("cpu_ratio", cpuShare)
            .evidence("memory_bytes", allBytes)
            .saying(
                "NUMA node "
                    + node.getKey()
                    + " holds "
                    + Phrases.percent(memoryShare)
                    + " of the job's memory but runs "
                    + Phrases.percent(cpuShare)
                    + " of its CPU time, so the other threads reach their data across nodes.",
                fix(
                    PuSet.of(
                        cpu.keySet().stream()
                            .filter(
                                id ->
                                    cpu.getOrDefault(id, 0.0) > allCpu / 100 && id < PuSet.MAX_PUS)
                            .mapToInt(Integer::intValue)
                            .toArray())));
      }
    }
    return Optional.empty();
  }

  private static String fix(PuSet nodes) {
    return nodes.size() == 1
        ? "Keep the memory where the threads run: `numactl --cpunodebind="
            + nodes
            + " --membind="
            + nodes
            + "`."
        : "A page lands on the node that first writes it. Initialise the data in the bound threads that use it, or spread it: `numactl --interleave="
            + nodes
            + "`.";
  }
}
