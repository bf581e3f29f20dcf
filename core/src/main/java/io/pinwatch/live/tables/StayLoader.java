package io.pinwatch.live.tables;

import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.wire.NodeSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Loads a job's stays node by node, in batches that start small and stay bounded. */
final class StayLoader {
  private static final int FIRST_BATCH_THREADS = 256;
  private static final int MOST_BATCH_THREADS = 2048;

  /** Even a stay with one thread has its timeline and its machine. */
  private static final int LEAST_THREADS = 32;

  private record Stay(String key, int threads) {}

  private final Map<String, List<Stay>> byNode = new TreeMap<>();
  private final Function<List<String>, List<JobOnNode>> source;

  StayLoader(JobTracker job, Function<List<String>, List<JobOnNode>> source) {
    this.source = source;
    for (String key : job.jobOnNodeKeys()) {
      NodeSummary summary = job.nodes().partOf(key).summary();
      byNode
          .computeIfAbsent(summary.getNode(), _ -> new ArrayList<>())
          .add(new Stay(key, Math.max(LEAST_THREADS, summary.getWhole().getThreads())));
    }
  }

  /** Sorted. */
  List<String> nodeNames() {
    return List.copyOf(byNode.keySet());
  }

  List<String> keysOf(String node) {
    return staysOf(node).stream().map(Stay::key).toList();
  }

  int mostThreadsAtOnce() {
    return byNode.keySet().stream().mapToInt(this::threadsOf).reduce(MOST_BATCH_THREADS, Math::max);
  }

  /** For each of these nodes in turn, its stays that are still kept. It loads as it is read. */
  Stream<List<JobOnNode>> load(List<String> nodes) {
    return batches(nodes).stream()
        .flatMap(
            batch -> {
              var loaded = new HashMap<String, JobOnNode>();
              source
                  .apply(batch.stream().flatMap(node -> keysOf(node).stream()).toList())
                  .forEach(stay -> loaded.put(stay.key(), stay));
              return batch.stream()
                  .map(
                      node ->
                          keysOf(node).stream().map(loaded::get).filter(Objects::nonNull).toList());
            });
  }

  private List<List<String>> batches(List<String> nodes) {
    var batches = new ArrayList<List<String>>();
    int size = FIRST_BATCH_THREADS;
    int room = 0;
    for (String node : nodes) {
      if (threadsOf(node) > room || batches.isEmpty()) {
        batches.add(new ArrayList<>());
        room = size;
        size = Math.min(MOST_BATCH_THREADS, 2 * size);
      }
      batches.getLast().add(node);
      room -= threadsOf(node);
    }
    return batches;
  }

  private int threadsOf(String node) {
    return staysOf(node).stream().mapToInt(Stay::threads).sum();
  }

  private List<Stay> staysOf(String node) {
    return byNode.getOrDefault(node, List.of());
  }
}
