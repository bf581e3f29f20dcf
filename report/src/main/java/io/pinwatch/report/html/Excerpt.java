package io.pinwatch.report.html;

import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Keeps a served page small however large its job is, since it is fetched again and again. */
public final class Excerpt {
  private static final int MOST_THREADS = 20_000;

  private Excerpt() {}

  /**
   * The run with every node's measures, but with threads only for the chosen node and as many of
   * those that wait most as fit.
   *
   * @param chosenNode a node's name, which {@code " · POD"} may follow
   */
  public static Run of(Run run, String chosenNode) {
    Comparator<Node> order =
        Comparator.comparing(
                (Node node) ->
                    !node.name().equals(chosenNode)
                        && !(node.name() + " · " + node.pod()).equals(chosenNode))
            .thenComparingDouble(
                node -> -Objects.requireNonNullElse(node.metrics().waitRatio(), 0.0));
    Set<Node> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    int threads = 0;
    for (Node node : run.nodes().stream().sorted(order).toList()) {
      threads += node.processes().stream().mapToInt(process -> process.threads().size()).sum();
      if (threads > MOST_THREADS && !kept.isEmpty()) {
        break;
      }
      kept.add(node);
    }
    if (kept.size() == run.nodes().size()) {
      return run;
    }
    boolean fewRanks =
        run.nodes().stream().mapToInt(node -> node.processes().size()).sum() <= MOST_THREADS / 4;
    List<Node> nodes =
        run.nodes().stream()
            .map(node -> kept.contains(node) ? node : bare(node, fewRanks))
            .toList();
    return run.withNodes(nodes)
        .withNote(
            "This page holds the threads of %d of the %d nodes. Choose a node to load its threads; the downloads hold all."
                .formatted(kept.size(), nodes.size()));
  }

  /** Its ranks stay, so that a search finds them. */
  private static Node bare(Node node, boolean measured) {
    return new Node(
        node.name(),
        node.pod(),
        node.allocation(),
        node.metrics(),
        node.rolling(),
        List.of(),
        node.processes().stream()
            .filter(process -> process.rank() != null)
            .map(
                rank ->
                    new ProcessRun(
                        rank.pid(),
                        rank.rank(),
                        rank.name(),
                        measured ? rank.metrics() : Metrics.NONE,
                        null,
                        List.of()))
            .toList());
  }
}
