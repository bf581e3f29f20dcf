package io.pinwatch.findings;

import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Figures;
import io.pinwatch.measure.Measurer;
import io.pinwatch.measure.ReportedActivity;
import io.pinwatch.measure.Sums;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import io.pinwatch.wire.Measures;
import java.util.ArrayList;
import java.util.List;

/** Measures and judges a run that is already complete, such as a report's. */
public final class Diagnosis {
  private Diagnosis() {}

  /** Fills in all metrics and findings from the run's threads, PUs and regions. */
  public static Run ofReport(Run run, Thresholds limits) {
    List<Crew> crews = crews(run);
    List<Measures> nodes = crews.stream().map(crew -> Rules.onNode(crew, limits).build()).toList();
    List<String> names = run.nodes().stream().map(Node::name).toList();
    return measured(run, crews, nodes)
        .withFindings(Rules.onJob(Sums.of(nodes), nodes, names, run.regions(), limits));
  }

  public static Measures measuresOf(Run run) {
    return Sums.of(measure(crews(run)));
  }

  private static List<Crew> crews(Run run) {
    return run.nodes().stream()
        .map(node -> Crew.of(ReportedActivity.of(node, run.configuration())))
        .toList();
  }

  private static List<Measures> measure(List<Crew> crews) {
    return crews.stream().map(crew -> new Measurer(crew).ofNode().build()).toList();
  }

  private static Run measured(Run run, List<Crew> crews, List<Measures> sums) {
    var nodes = new ArrayList<Node>();
    for (int i = 0; i < crews.size(); i++) {
      Node node = run.nodes().get(i);
      var processes = new ArrayList<>(node.processes());
      crews
          .get(i)
          .byProcess()
          .forEach(
              (index, crew) -> {
                ProcessRun process = processes.get(index);
                processes.set(
                    index,
                    new ProcessRun(
                        process.pid(),
                        process.rank(),
                        process.name(),
                        Figures.of(new Measurer(crew).ofProcess()),
                        null,
                        process.threads()));
              });
      nodes.add(
          new Node(
              node.name(),
              node.pod(),
              node.allocation(),
              Figures.of(sums.get(i)),
              null,
              node.pus(),
              processes));
    }
    return run.withNodes(nodes, Figures.of(Sums.of(sums)));
  }
}
