package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.Kept;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.OpenFrame;
import io.pinwatch.live.NodeTracker;
import io.pinwatch.live.Stint;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** From frames to node summaries. The threads stay here, by job and node. */
final class NodeStage implements Stage {
  /** Longer than a stint waits between two summaries. */
  private static final Duration PATIENCE = Duration.ofSeconds(6);

  private final Task task;
  private final Debts debts;
  private final Thresholds thresholds;
  private final Kept<Stint> stints;
  private final Kept<NodeTracker> nodes;
  private final Map<List<String>, KnownNode> known = new ConcurrentHashMap<>();

  NodeStage(Task task, Thresholds thresholds) {
    this.task = task;
    this.thresholds = thresholds;
    this.debts = new Debts(task, PATIENCE, this::reportLate);
    // Stints before nodes, so that a stored tracker never knows of one that is not stored.
    this.stints = task.keep("stint", Stint::toBytes, Stint::parse);
    this.nodes = task.keep("node", NodeTracker::toBytes, NodeTracker::parse);
    // A node that fell silent before a restart is still missed after it.
    nodes.forEachStored(tracker -> note(new KnownNode(tracker.health(), 0)));
  }

  @Override
  public void accept(String key, byte[] message, long sampledAt) throws IOException {
    OpenFrame frame;
    try {
      frame = Frames.open(message);
    } catch (BadFrameException e) {
      throw new IOException(e.getMessage(), e);
    }
    // The record's key alone is ambiguous when a name holds a slash.
    String node = frame.frame().getCluster().length() + "/" + key;
    NodeTracker tracker = Objects.requireNonNullElseGet(nodes.get(node), NodeTracker::new);
    boolean troubled = false;
    for (Stint stint : tracker.accept(frame, sampledAt, stints::get)) {
      stints.put(stint.key(), stint);
      if (stint.isDue()) {
        troubled |= isTroubled(report(stint));
      } else {
        debts.incur(stint.key());
      }
    }
    nodes.put(node, tracker);
    note(new KnownNode(tracker.health(), troubled ? sampledAt : 0));
  }

  private NodeSummary report(Stint stint) {
    NodeSummary summary = summaryOf(stint);
    task.emit(summary.getJob().getId(), summary.toByteArray(), summary.getSampledAt());
    debts.settle(stint.key());
    return summary;
  }

  private void reportLate(String key) {
    Stint stint = stints.get(key);
    if (stint != null) {
      report(stint);
    }
  }

  private NodeSummary summaryOf(Stint stint) {
    NodeSummary summary = stint.summary(thresholds);
    return stint
        .dueSnapshot()
        .map(due -> summary.toBuilder().setSnapshot(due.setTroubled(isTroubled(summary))).build())
        .orElse(summary);
  }

  private static boolean isTroubled(NodeSummary summary) {
    return summary.getNow().getWindow().getFindingsCount() > 0;
  }

  private void note(KnownNode node) {
    known.merge(
        List.of(node.cluster(), node.name()),
        node,
        (before, now) ->
            new KnownNode(now.health(), Math.max(before.troubledAt(), now.troubledAt())));
  }

  /** Forgets the others. Any thread may ask. */
  List<KnownNode> nodesHeardSince(long time) {
    known.values().removeIf(node -> node.health().sampledAt() < time);
    return List.copyOf(known.values());
  }

  /** A copy of a stint, if its node is on this partition. */
  Optional<Stint> stint(String key) {
    return task.read(() -> stints.bytes(key)).map(Stint::parse);
  }
}
