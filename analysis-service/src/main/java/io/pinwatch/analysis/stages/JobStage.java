package io.pinwatch.analysis.stages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.analysis.state.Kept;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.JobTracker;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** From node summaries to job statuses: a job that spans nodes becomes one run here. */
final class JobStage implements Stage {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Task task;
  private final Thresholds thresholds;
  private final Kept<String> runOfStint;
  private final Kept<String> storedDebts;
  private final Catalog catalog;
  private final Kept<JobTracker> trackers;
  private final Claims claims;

  /** The runs whose status lacks a minor change, and whether it did so at the last look too. */
  private final Map<String, Boolean> debts = new HashMap<>();

  JobStage(Task task, Thresholds thresholds) {
    this.task = task;
    this.thresholds = thresholds;
    // Trackers last: a replay changes nothing that a stored tracker has already seen.
    this.runOfStint = keepKeys("stint");
    this.storedDebts = keepKeys("debt");
    this.catalog = new Catalog(task);
    this.trackers = task.keep("job", JobTracker::toBytes, this::parse);
    this.claims = new Claims(catalog);
    storedDebts.forEachStored(key -> debts.put(key, true));
    task.every(PATIENCE, this::settle);
  }

  private Kept<String> keepKeys(String kind) {
    return task.keep(kind, key -> key.getBytes(UTF_8), key -> new String(key, UTF_8));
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
      Listing first = publish(key, tracker, claims.idFor(summary, key));
      claims.add(first);
      return first;
    }
    if (change == JobTracker.Change.MAJOR) {
      return publish(key, tracker, before.id());
    }
    if (change == JobTracker.Change.MINOR && debts.putIfAbsent(key, false) == null) {
      storedDebts.put(key, key);
    }
    return before;
  }

  private Listing publish(String key, JobTracker tracker, String id) {
    JobStatus status = tracker.status(id);
    task.emit(status.getJob().getId(), status.toByteArray(), status.getSampledAt());
    if (debts.remove(key) != null) {
      storedDebts.put(key, null);
    }
    return catalog.put(key, status, tracker.nodeNames());
  }

  /** Publishes the minor changes that no round of frames has followed. */
  private void settle() {
    for (String key : List.copyOf(debts.keySet())) {
      if (Boolean.TRUE.equals(debts.put(key, true))) {
        JobTracker tracker = trackers.get(key);
        Listing run = catalog.get(key);
        if (tracker != null && run != null) {
          publish(key, tracker, run.id());
        } else {
          debts.remove(key);
        }
      }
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
    Listing listing = catalog.expired(shelfKey);
    if (listing != null) {
      claims.remove(listing);
    }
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
