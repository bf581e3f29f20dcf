package io.pinwatch.live;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.run.Run;
import io.pinwatch.wire.Frame;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node stage and the job stage in one process, for one job: what needs no server. */
public final class LocalAnalysis {
  private final Thresholds limits;
  private final Map<String, NodeTracker> nodes = new HashMap<>();
  private final Map<String, JobOnNode> jobsOnNodes = new LinkedHashMap<>();
  private final JobTracker job;
  private long now;

  public LocalAnalysis(Thresholds limits) {
    this.limits = limits;
    this.job = new JobTracker(limits);
  }

  public void accept(Frame frame, long sampledAt) {
    now = Math.max(now, sampledAt);
    for (JobOnNode jobOnNode :
        nodes
            .computeIfAbsent(frame.getNode(), _ -> new NodeTracker())
            .accept(frame, sampledAt, jobsOnNodes::get)) {
      jobsOnNodes.put(jobOnNode.key(), jobOnNode);
      job.accept(jobOnNode.summary(limits));
    }
  }

  /** Null until a frame has held the job. */
  public @Nullable Run toRun(String name) {
    return jobsOnNodes.isEmpty()
        ? null
        : RunAssembler.of(job, name, List.copyOf(jobsOnNodes.values()), now);
  }
}
