package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.DecodedFrame;
import io.pinwatch.frame.Frames;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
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
  /** Longer than a job-on-node waits between two summaries. */
  private static final Duration PATIENCE = Duration.ofSeconds(6);

  private final StageContext task;
  private final PendingOutput pending;
  private final Thresholds thresholds;
  private final WriteBackCache<JobOnNode> jobsOnNodes;
  private final WriteBackCache<NodeTracker> nodes;
  private final Map<List<String>, KnownNode> known = new ConcurrentHashMap<>();

  NodeStage(StageContext task, Thresholds thresholds) {
    this.task = task;
    this.thresholds = thresholds;
    this.pending = new PendingOutput(task, PATIENCE, this::reportLate);
    // Stints before nodes, so that a stored tracker never knows of one that is not stored.
    this.jobsOnNodes = task.keep("stint", JobOnNode::toBytes, JobOnNode::parse);
    this.nodes = task.keep("node", NodeTracker::toBytes, NodeTracker::parse);
    // A node that fell silent before a restart is still missed after it.
    nodes.forEachStored(tracker -> note(new KnownNode(tracker.health(), 0)));
  }

  @Override
  public void accept(String key, byte[] message, long sampledAt) throws IOException {
    DecodedFrame frame;
    try {
      frame = Frames.open(message);
    } catch (BadFrameException e) {
      throw new IOException(e.getMessage(), e);
    }
    // The record's key alone is ambiguous when a name holds a slash.
    String node = frame.frame().getCluster().length() + "/" + key;
    NodeTracker tracker = Objects.requireNonNullElseGet(nodes.get(node), NodeTracker::new);
    boolean troubled = false;
    for (JobOnNode jobOnNode : tracker.accept(frame, sampledAt, jobsOnNodes::get)) {
      jobsOnNodes.put(jobOnNode.key(), jobOnNode);
      if (jobOnNode.isDue()) {
        troubled |= isTroubled(report(jobOnNode));
      } else {
        pending.add(jobOnNode.key());
      }
    }
    nodes.put(node, tracker);
    note(new KnownNode(tracker.health(), troubled ? sampledAt : 0));
  }

  private NodeSummary report(JobOnNode jobOnNode) {
    NodeSummary summary = summaryOf(jobOnNode);
    task.emit(summary.getJob().getId(), summary.toByteArray(), summary.getSampledAt());
    pending.remove(jobOnNode.key());
    return summary;
  }

  private void reportLate(String key) {
    JobOnNode jobOnNode = jobsOnNodes.get(key);
    if (jobOnNode != null) {
      report(jobOnNode);
    }
  }

  private NodeSummary summaryOf(JobOnNode jobOnNode) {
    NodeSummary summary = jobOnNode.summary(thresholds);
    return jobOnNode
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

  /** A copy of a job-on-node, if its node is on this partition. */
  Optional<JobOnNode> jobOnNode(String key) {
    return task.read(() -> jobsOnNodes.bytes(key)).map(JobOnNode::parse);
  }
}
