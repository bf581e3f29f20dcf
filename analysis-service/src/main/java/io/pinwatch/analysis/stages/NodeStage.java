package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.Kept;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.live.NodeTracker;
import io.pinwatch.live.Stint;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** From frames to node summaries. The threads stay here, by job and node. */
final class NodeStage implements Stage {
  private final Task task;
  private final Thresholds thresholds;
  private final Kept<Stint> stints;
  private final Kept<NodeTracker> nodes;

  NodeStage(Task task, Thresholds thresholds) {
    this.task = task;
    this.thresholds = thresholds;
    // Stints first, so that a stored tracker never knows of one that is not stored.
    this.stints = task.keep("stint", Stint::toBytes, Stint::parse);
    this.nodes = task.keep("node", NodeTracker::toBytes, NodeTracker::parse);
  }

  @Override
  public void accept(String key, byte[] message, long sampledAt) throws IOException {
    Frame frame;
    try {
      frame = Frames.decode(message);
    } catch (BadFrameException e) {
      throw new IOException(e.getMessage(), e);
    }
    // The record's key alone is ambiguous when a name holds a slash.
    String node = frame.getCluster().length() + "/" + key;
    NodeTracker tracker = Objects.requireNonNullElseGet(nodes.get(node), NodeTracker::new);
    for (Stint stint : tracker.accept(frame, sampledAt, stints::get)) {
      stints.put(stint.key(), stint);
      NodeSummary summary = stint.summary(thresholds);
      task.emit(summary.getJob().getId(), summary.toByteArray(), sampledAt);
    }
    nodes.put(node, tracker);
  }

  /** A copy of a stint, if its node is on this partition. */
  Optional<Stint> stint(String key) {
    return task.read(() -> stints.bytes(key)).map(Stint::parse);
  }
}
