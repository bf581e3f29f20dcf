package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** From node summaries to job statuses: a job that spans nodes becomes one run here. */
final class JobStage implements Stage {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final StageContext task;
  private final Thresholds thresholds;
  private final WriteBackCache<String> runOfJobOnNode;
  private final PendingOutput pending;
  private final RunList runList;
  private final WriteBackCache<JobTracker> trackers;
  private final RunAssigner runAssigner;

  JobStage(StageContext task, Thresholds thresholds, int listedRuns) {
    this.task = task;
    this.thresholds = thresholds;
    // Trackers last: a replay changes nothing that a stored tracker has already seen.
    this.runOfJobOnNode = task.keepText("stint");
    this.pending = new PendingOutput(task, PATIENCE, this::publishLate);
    this.runList = new RunList(task, listedRuns);
    this.trackers = task.keep("job", JobTracker::toBytes, this::parse);
    this.runAssigner = new RunAssigner(runList);
  }

  @Override
  public void accept(String asked, byte[] message, long time) throws IOException {
    NodeSummary summary = NodeSummary.parseFrom(message);
    if (!summary.hasSnapshot()) {
      track(summary);
      return;
    }
    Listing run = track(summary.toBuilder().clearSnapshot().build());
    var passedOn = JobStatus.newBuilder().setId(run.id()).setSnapshot(summary.getSnapshot());
    task.emit(asked, passedOn.build().toByteArray(), summary.getSampledAt());
  }

  private Listing track(NodeSummary summary) {
    String known = runOfJobOnNode.get(summary.getJobOnNode());
    String key = known == null ? assign(summary) : known;
    JobTracker tracker =
        Objects.requireNonNullElseGet(trackers.get(key), () -> new JobTracker(thresholds));
    JobTracker.Change change = tracker.accept(summary);
    trackers.put(key, tracker);
    Listing before = runList.get(key);
    if (before == null) {
      return runAssigner.start(summary, key, id -> publish(key, tracker, id));
    }
    if (change == JobTracker.Change.MAJOR) {
      return publish(key, tracker, before.id());
    }
    if (change == JobTracker.Change.MINOR) {
      pending.add(key);
    }
    return before;
  }

  private Listing publish(String key, JobTracker tracker, String id) {
    JobStatus status = tracker.status(id).toBuilder().setRunId(key).build();
    task.emit(status.getJob().getId(), status.toByteArray(), status.getSampledAt());
    pending.remove(key);
    return runList.put(key, status, tracker.nodeNames());
  }

  private void publishLate(String key) {
    JobTracker tracker = trackers.get(key);
    Listing run = runList.get(key);
    if (tracker != null && run != null) {
      publish(key, tracker, run.id());
    }
  }

  private String assign(NodeSummary jobOnNode) {
    String key =
        runAssigner
            .runToJoin(jobOnNode)
            .orElseGet(
                () -> JobIds.qualified(jobOnNode.getJob().getId(), jobOnNode.getJobOnNode()));
    runOfJobOnNode.put(jobOnNode.getJobOnNode(), key);
    return key;
  }

  @Override
  public void expired(String storeKey) {
    runList.expired(storeKey);
  }

  RunList runList() {
    return runList;
  }

  Optional<Listing> find(String id) {
    return Optional.ofNullable(runAssigner.find(id));
  }

  /** A copy of a run's tracker, if the run is on this partition. */
  Optional<JobTracker> tracker(Listing run) {
    return runList.get(run.key()) == null
        ? Optional.empty()
        : task.read(() -> trackers.bytes(run.key())).map(this::parse);
  }

  private JobTracker parse(byte[] bytes) {
    return JobTracker.parse(bytes, thresholds);
  }
}
