package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.DecodedFrame;
import io.pinwatch.frame.Frames;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeHealth;
import io.pinwatch.live.node.NodeNeighbours;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/** From frames to node summaries. The threads stay here, by job and node. */
final class NodeStage implements Stage {
  private static final Logger LOG = Logger.getLogger(NodeStage.class);

  /** Longer than the time between two summaries of a steady job. */
  private static final Duration SEND_DELAY = Duration.ofSeconds(6);

  private final StageContext task;
  private final PendingOutput pending;
  private final Thresholds thresholds;
  private final WriteBackCache<JobOnNode> jobsOnNodes;
  private final WriteBackCache<NodeTracker> nodes;

  /** By the key of their tracker. */
  private final Map<String, List<KnownNode>> known = new ConcurrentHashMap<>();

  NodeStage(StageContext task, Thresholds thresholds) {
    this.task = task;
    this.thresholds = thresholds;
    this.pending = new PendingOutput(task, SEND_DELAY, this::reportLate);
    // Jobs before nodes, so that a stored tracker never lists a job that is not stored.
    this.jobsOnNodes = task.keep("stint", JobOnNode::toBytes, JobOnNode::parse);
    this.nodes = task.keep("node", NodeTracker::toBytes, NodeTracker::parse);
    // A node that fell silent before a restart is still missed after it.
    nodes.forEachStored(tracker -> note(tracker, 0));
  }

  @Override
  public void accept(String key, byte[] message, long sampledAt) throws IOException {
    DecodedFrame frame;
    try {
      frame = Frames.open(message);
    } catch (BadFrameException e) {
      throw new IOException(e.getMessage(), e);
    }
    String node = keyOf(frame.frame().getCluster(), frame.frame().getNode());
    NodeTracker tracker = Objects.requireNonNullElseGet(nodes.get(node), NodeTracker::new);
    var summaries = new ArrayList<NodeSummary>();
    List<JobOnNode> changed = tracker.accept(frame, sampledAt, jobsOnNodes::get, task::isolate);
    var neighbours = new NodeNeighbours(changed);
    for (JobOnNode jobOnNode : changed) {
      jobsOnNodes.put(jobOnNode.key(), jobOnNode);
      task.isolate(
          jobOnNode.key(),
          () -> {
            if (jobOnNode.isDue()) {
              summaries.add(report(jobOnNode, neighbours));
            } else {
              pending.add(jobOnNode.key());
            }
          });
    }
    nodes.put(node, tracker);
    note(tracker, summaries.stream().anyMatch(NodeStage::isTroubled) ? sampledAt : 0);
  }

  /** The length keeps names that hold a slash apart. */
  private static String keyOf(String cluster, String node) {
    return cluster.length() + "/" + cluster + "/" + node;
  }

  private NodeSummary report(JobOnNode jobOnNode, NodeNeighbours neighbours) {
    NodeSummary summary = summaryOf(jobOnNode, neighbours);
    task.emit(summary.getJob().getId(), summary.toByteArray(), summary.getSampledAt());
    pending.remove(jobOnNode.key());
    return summary;
  }

  private void reportLate(String key) {
    JobOnNode jobOnNode = jobsOnNodes.get(key);
    if (jobOnNode != null) {
      report(jobOnNode, new NodeNeighbours(List.of()));
    }
  }

  private NodeSummary summaryOf(JobOnNode jobOnNode, NodeNeighbours neighbours) {
    NodeSummary summary = jobOnNode.summary(thresholds, neighbours);
    return jobOnNode
        .dueSnapshot()
        .map(due -> summary.toBuilder().setSnapshot(due.setTroubled(isTroubled(summary))).build())
        .orElse(summary);
  }

  private static boolean isTroubled(NodeSummary summary) {
    return summary.getNow().getWindow().getFindingsCount() > 0;
  }

  private void note(NodeTracker tracker, long troubledAt) {
    List<NodeHealth> machines = tracker.health();
    NodeHealth first = machines.getFirst();
    String name = first.sharedName().isEmpty() ? first.newest().getNode() : first.sharedName();
    String key = keyOf(first.newest().getCluster(), name);
    List<KnownNode> before = known.getOrDefault(key, List.of());
    long troubled = Math.max(troubledAt, before.isEmpty() ? 0 : before.getFirst().troubledAt());
    List<KnownNode> now = machines.stream().map(each -> new KnownNode(each, troubled)).toList();
    known.put(key, now);
    for (KnownNode node : now) {
      if (!node.health().sharedName().isEmpty()
          && before.stream().noneMatch(old -> old.name().equals(node.name()))) {
        LOG.warnf(
            "Two machines report as node %s, so one is shown as %s. Give each its own --node.",
            name, node.name());
      }
    }
  }

  /** Forgets the others. Any thread may ask. */
  List<KnownNode> nodesHeardSince(long time) {
    Predicate<KnownNode> heard = node -> node.health().sampledAt() >= time;
    known.values().removeIf(machines -> machines.stream().noneMatch(heard));
    return known.values().stream().flatMap(List::stream).filter(heard).toList();
  }

  /** A copy of a job's state on one node, if that node is on this partition. */
  Optional<JobOnNode> jobOnNode(String key) {
    return task.read(() -> jobsOnNodes.bytes(key)).map(JobOnNode::parse);
  }
}
