package io.pinwatch.live.tables;

import io.pinwatch.frame.DeltaCoding;
import io.pinwatch.live.job.JobNodes;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.NodeSummary;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A job's nodes as their summaries tell them: with measures and ranks, but without threads. */
final class NodeOutlines {
  private static final int MOST_RANKS = 20_000;

  private NodeOutlines() {}

  /** Sorted by name. */
  static List<Node> of(JobNodes nodes) {
    boolean withRanks = nodes.summaries().mapToLong(NodeSummary::getRankCount).sum() <= MOST_RANKS;
    return nodes
        .summaries()
        .collect(Collectors.groupingBy(NodeSummary::getNode, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(stays -> outline(stays, withRanks ? ranks(stays) : List.of()))
        .toList();
  }

  private static Node outline(List<NodeSummary> stays, List<ProcessRun> ranks) {
    String name = stays.getFirst().getNode();

    ActivitySums whole = SumMerger.of(stays.stream().map(NodeSummary::getWhole).toList());
    Metrics metrics = MetricsCalculator.of(whole.toBuilder().setNodes(1).build());
    return new Node(name, null, null, metrics, null, List.of(), ranks);
  }

  private static List<ProcessRun> ranks(List<NodeSummary> stays) {
    return stays.stream()
        .flatMapToLong(
            stay -> Arrays.stream(DeltaCoding.decode(stay.getRanks(), stay.getRankCount())))
        .distinct()
        .mapToObj(rank -> ProcessRun.unmeasured(null, (int) rank, List.of()))
        .toList();
  }
}
