package io.pinwatch.analysis.nodes;

import io.pinwatch.analysis.stages.KnownNode;
import io.pinwatch.history.NodeList;
import io.pinwatch.history.NodeRow;
import io.pinwatch.live.job.JobNodes;
import io.pinwatch.live.node.NodeHealth;
import io.pinwatch.report.Formats;
import io.pinwatch.run.Pu;
import io.pinwatch.wire.Coverage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Makes a page of nodes on each partition, and joins those pages. */
public final class NodeLists {
  private static final double MOST_STEAL = 0.05;
  private static final int LONGEST_REASON = 200;
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  /** Orders cn2 before cn10. */
  private record Position(String padded, String name, String cluster) {
    static final Comparator<Position> ORDER =
        Comparator.comparing(Position::padded)
            .thenComparing(Position::name)
            .thenComparing(Position::cluster);

    static Position of(String name, String cluster) {
      return new Position(
          NUMBER
              .matcher(name)
              .replaceAll(number -> "0".repeat(9 - number.group().length()) + number.group()),
          name,
          cluster);
    }
  }

  private NodeLists() {}

  public static NodeList select(List<KnownNode> nodes, NodeQuery query, long now) {
    String search = query.search().strip().toLowerCase(Locale.ROOT);
    Position after = Position.of(query.afterName(), query.afterCluster());
    var first = new TreeMap<Position, KnownNode>(Position.ORDER);
    int total = 0;
    int troubled = 0;
    for (KnownNode node : nodes) {
      if (node.name().toLowerCase(Locale.ROOT).contains(search)) {
        boolean hasProblem = !problems(node.health(), now).isEmpty();
        total++;
        troubled += hasProblem ? 1 : 0;
        if (hasProblem || !query.troubledOnly()) {
          first.put(Position.of(node.name(), node.cluster()), node);
        }
      }
    }
    Collection<KnownNode> rest = first.tailMap(after, false).values();
    List<NodeRow> rows = rest.stream().limit(query.limit()).map(node -> row(node, now)).toList();
    return new NodeList(rows, total, troubled, rest.size() > rows.size(), true);
  }

  public static NodeList join(List<NodeList> parts, int limit, boolean whole) {
    var rows = new TreeMap<Position, NodeRow>(Position.ORDER);
    parts.forEach(
        part -> part.rows().forEach(row -> rows.put(Position.of(row.name(), row.cluster()), row)));
    return new NodeList(
        rows.values().stream().limit(limit).toList(),
        parts.stream().mapToInt(NodeList::total).sum(),
        parts.stream().mapToInt(NodeList::troubled).sum(),
        rows.size() > limit || parts.stream().anyMatch(NodeList::more),
        whole);
  }

  private static NodeRow row(KnownNode node, long now) {
    NodeHealth health = node.health();
    boolean silent = JobNodes.isSilent(health.sampledAt(), now);
    List<Pu> pus = health.pus();
    Double busy =
        health
            .occupancy()
            .map(share -> pus.stream().mapToDouble(share).sum() / pus.size())
            .orElse(null);
    return new NodeRow(
        node.cluster(),
        node.name(),
        pus.size(),
        silent ? null : health.jobs(),
        silent ? null : busy,
        silent ? null : health.stealRatio(),
        silent ? (now - health.sampledAt()) / 1000.0 : null,
        (health.newest().getUptime() - health.newest().getCollectorStart()) / 1000.0,
        problems(health, now),
        notes(health.newest().getCoverage()));
  }

  private static List<String> problems(NodeHealth health, long now) {
    if (JobNodes.isSilent(health.sampledAt(), now)) {
      return List.of("Its collector has stopped reporting.");
    }
    var problems = new ArrayList<String>();
    Double steal = health.stealRatio();
    if (steal != null && steal >= MOST_STEAL) {
      problems.add("The hypervisor takes " + Formats.percent(steal) + " of its CPU time.");
    }
    Coverage coverage = health.newest().getCoverage();
    if (!coverage.getBlindReason().isEmpty()) {
      problems.add("Its collector cannot see every job: " + cut(coverage.getBlindReason()) + ".");
    }
    if (coverage.getOmittedThreads() > 0) {
      problems.add(coverage.getOmittedThreads() + " threads are left out.");
    }
    if (!health.sharedName().isEmpty()) {
      problems.add("Another machine also reports as " + health.sharedName() + ".");
    }
    return problems;
  }

  private static List<String> notes(Coverage coverage) {
    var notes = new ArrayList<String>();
    if (!coverage.getUntracedReason().isEmpty()) {
      notes.add("Time per PU is sampled: " + cut(coverage.getUntracedReason()) + ".");
    }
    if (coverage.getDroppedFrames() > 0) {
      notes.add("It has dropped " + coverage.getDroppedFrames() + " frames.");
    }
    return notes;
  }

  private static String cut(String reason) {
    return reason.substring(0, Math.min(LONGEST_REASON, reason.length()));
  }
}
