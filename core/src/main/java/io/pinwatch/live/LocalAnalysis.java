package io.pinwatch.live;

import io.pinwatch.findings.Thresholds;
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
  private final Map<String, Stint> stints = new LinkedHashMap<>();
  private final JobTracker job;
  private long now;

  public LocalAnalysis(Thresholds limits) {
    this.limits = limits;
    this.job = new JobTracker(limits);
  }

  public void accept(Frame frame, long sampledAt) {
    now = Math.max(now, sampledAt);
    for (Stint stint :
        nodes
            .computeIfAbsent(frame.getNode(), _ -> new NodeTracker())
            .accept(frame, sampledAt, stints::get)) {
      stints.put(stint.key(), stint);
      job.accept(stint.summary(limits));
    }
  }

  /** Null until a frame has held the job. */
  public @Nullable Run toRun(String name) {
    return stints.isEmpty() ? null : job.toRun(name, List.copyOf(stints.values()), now);
  }
}
