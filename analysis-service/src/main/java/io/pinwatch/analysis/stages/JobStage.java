package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.Kept;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.JobTracker;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** From node summaries to job statuses: a job that spans nodes becomes one run here. */
final class JobStage implements Stage {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Task task;
  private final Thresholds thresholds;
  private final Kept<String> runOfStint;
  private final Debts debts;
  private final Catalog catalog;
  private final Kept<JobTracker> trackers;
  private final Claims claims;

  JobStage(Task task, Thresholds thresholds, int listedRuns) {
    this.task = task;
    this.thresholds = thresholds;
    // Trackers last: a replay changes nothing that a stored tracker has already seen.
    this.runOfStint = task.keepText("stint");
    this.debts = new Debts(task, PATIENCE, this::publishLate);
    this.catalog = new Catalog(task, listedRuns);
    this.trackers = task.keep("job", JobTracker::toBytes, this::parse);
    this.claims = new Claims(catalog);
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
    String known = runOfStint.get(summary.getStint());
    String key = known == null ? assign(summary) : known;
    JobTracker tracker =
        Objects.requireNonNullElseGet(trackers.get(key), () -> new JobTracker(thresholds));
    JobTracker.Change change = tracker.accept(summary);
    trackers.put(key, tracker);
    Listing before = catalog.get(key);
    if (before == null) {
      return claims.start(summary, key, id -> publish(key, tracker, id));
    }
    if (change == JobTracker.Change.MAJOR) {
      return publish(key, tracker, before.id());
    }
    if (change == JobTracker.Change.MINOR) {
      debts.incur(key);
    }
    return before;
  }

  private Listing publish(String key, JobTracker tracker, String id) {
    JobStatus status = tracker.status(id);
    task.emit(status.getJob().getId(), status.toByteArray(), status.getSampledAt());
    debts.settle(key);
    return catalog.put(key, status, tracker.nodeNames());
  }

  private void publishLate(String key) {
    JobTracker tracker = trackers.get(key);
    Listing run = catalog.get(key);
    if (tracker != null && run != null) {
      publish(key, tracker, run.id());
    }
  }

  private String assign(NodeSummary stint) {
    String key =
        claims
            .runToJoin(stint)
            .orElseGet(() -> JobIds.qualified(stint.getJob().getId(), stint.getStint()));
    runOfStint.put(stint.getStint(), key);
    return key;
  }

  @Override
  public void expired(String shelfKey) {
    catalog.expired(shelfKey);
  }

  Catalog catalog() {
    return catalog;
  }

  Optional<Listing> find(String id) {
    return Optional.ofNullable(claims.find(id));
  }

  /** A copy of a run's tracker, if the run is on this partition. */
  Optional<JobTracker> tracker(Listing run) {
    return catalog.get(run.key()) == null
        ? Optional.empty()
        : task.read(() -> trackers.bytes(run.key())).map(this::parse);
  }

  private JobTracker parse(byte[] bytes) {
    return JobTracker.parse(bytes, thresholds);
  }
}
