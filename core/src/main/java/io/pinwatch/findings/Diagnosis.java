package io.pinwatch.findings;

import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.ReportedActivity;
import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import io.pinwatch.wire.ActivitySums;
import java.util.ArrayList;
import java.util.List;

/** Measures and judges a run that is already complete, such as a report's. */
public final class Diagnosis {
  private Diagnosis() {}

  /** Fills in all metrics and findings from the run's threads, PUs and regions. */
  public static Run ofReport(Run run, Thresholds limits) {
    List<ThreadGroups> groupsByNode = groupsByNode(run);
    List<ActivitySums> nodes =
        groupsByNode.stream().map(groups -> Rules.onNode(groups, limits).build()).toList();
    List<String> names = run.nodes().stream().map(Node::name).toList();
    return measured(run, groupsByNode, nodes)
        .withFindings(Rules.onJob(SumMerger.of(nodes), nodes, names, run.regions(), limits));
  }

  private static List<ThreadGroups> groupsByNode(Run run) {
    return run.nodes().stream()
        .map(node -> ThreadGroups.of(ReportedActivity.of(node, run.configuration())))
        .toList();
  }

  private static Run measured(Run run, List<ThreadGroups> groupsByNode, List<ActivitySums> sums) {
    var nodes = new ArrayList<Node>();
    for (int i = 0; i < groupsByNode.size(); i++) {
      Node node = run.nodes().get(i);
      var processes = new ArrayList<>(node.processes());
      groupsByNode
          .get(i)
          .byProcess()
          .forEach(
              (index, groups) -> {
                ProcessRun process = processes.get(index);
                processes.set(
                    index,
                    process
                        .withMetrics(MetricsCalculator.of(new SumCalculator(groups).ofProcess()))
                        .withRolling(null));
              });
      nodes.add(
          node.withMetrics(MetricsCalculator.of(sums.get(i)))
              .withRolling(null)
              .withProcesses(processes));
    }
    return run.withNodes(nodes).withMetrics(MetricsCalculator.of(SumMerger.of(sums)));
  }
}
