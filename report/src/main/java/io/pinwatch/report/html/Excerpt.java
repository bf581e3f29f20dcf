package io.pinwatch.report.html;

import io.pinwatch.live.tables.LazyNodes;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Keeps a served page small however large its job is, since it is fetched again and again. */
public final class Excerpt {
  /** What a page holds of all its runs together; see {@link Node#rows()}. */
  public static final int MOST_ROWS = 40_000;

  /** Of a live job that cannot fit anyway, more would only make each update slower. */
  private static final int MOST_ROWS_OF_LARGE_JOB = 5_000;

  private static final int MOST_MEASURED_RANKS = 5_000;

  private Excerpt() {}

  /**
   * The run with every node's measures, but with threads only for the chosen node and as many of
   * those that wait most as fit. One node always has its threads.
   *
   * @param chosenNode a node's name, which {@code " · POD"} may follow
   * @param runs how many runs share the page
   */
  public static Run of(Run run, String chosenNode, int runs) {
    List<Node> order = inOrder(run.nodes(), chosenNode);
    Iterator<List<Node>> full = order.stream().map(List::of).iterator();
    return assemble(run.nodes(), fitting(order, full, MOST_ROWS / runs), run::withNodes);
  }

  /** The same of a live job. The nodes that do not fit are not loaded. */
  public static Run of(RunAssembler job, String chosenNode, int runs) {
    List<Node> outlines = job.outlines();
    long threads =
        outlines.stream()
            .mapToLong(node -> Objects.requireNonNullElse(node.metrics().threads(), 0))
            .sum();
    int mostRows = 2 * threads > MOST_ROWS ? MOST_ROWS_OF_LARGE_JOB : MOST_ROWS;
    // An outline does not know its pod.
    List<Node> order = inOrder(outlines, chosenNode.replaceFirst(" · .*", ""));
    Iterator<List<Node>> full = job.load(order.stream().map(Node::name).toList());
    return assemble(outlines, fitting(order, full, mostRows / runs), job::withNodes);
  }

  private static List<Node> inOrder(List<Node> nodes, String chosenNode) {
    Comparator<Node> order =
        Comparator.comparing(
                (Node node) ->
                    !node.name().equals(chosenNode)
                        && !(node.name() + " · " + node.pod()).equals(chosenNode))
            .thenComparingDouble(
                node -> -Objects.requireNonNullElse(node.metrics().waitRatio(), 0.0));
    return nodes.stream().sorted(order).toList();
  }

  /** The first nodes, each with what stands for it in full. */
  private static IdentityHashMap<Node, List<Node>> fitting(
      List<Node> order, Iterator<List<Node>> full, int mostRows) {
    var kept = new IdentityHashMap<Node, List<Node>>();
    long rows = 0;
    for (int at = 0; at < order.size() && rows <= mostRows; at++) {
      List<Node> next = full.next();
      boolean first = rows == 0;
      rows += LazyNodes.rowsHeld(next);
      if (first || rows <= mostRows) {
        kept.put(order.get(at), next);
      }
    }
    return kept;
  }

  private static Run assemble(
      List<Node> all, IdentityHashMap<Node, List<Node>> kept, Function<List<Node>, Run> withNodes) {
    boolean fewRanks =
        all.stream().mapToInt(node -> node.processes().size()).sum() <= MOST_MEASURED_RANKS;
    var nodes = new ArrayList<Node>();
    for (Node node : all) {
      List<Node> full = kept.get(node);
      nodes.addAll(full != null ? full : List.of(bare(node, fewRanks)));
    }
    Run run = withNodes.apply(nodes);
    return kept.size() == all.size()
        ? run
        : run.withNote(
            "This page holds the threads of %d of the %d nodes. Choose a node to load its threads; the downloads hold all."
                .formatted(kept.size(), all.size()));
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
