package io.pinwatch.analysis.stages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** From node summaries to job statuses and records: a job that spans nodes becomes one run here. */
final class JobStage implements Stage {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int UPGRADED_AT_ONCE = 1000;

  private final StageContext task;
  private final Thresholds thresholds;
  private final WriteBackCache<String> runOfJobOnNode;
  private final PendingOutput pending;
  private final WriteBackCache<JobRecord> records;
  private final OpenRuns open;
  private final RunAssigner runAssigner;
  private final WriteBackCache<JobTracker> trackers;

  JobStage(StageContext task, Thresholds thresholds, Duration lostAfter) {
    this.task = task;
    this.thresholds = thresholds;
    // State is stored in this order. A run stays open until its last record is stored. Trackers
    // come last, since a replay changes nothing that a stored tracker has already seen.
    this.runOfJobOnNode = task.keepText("stint");
    this.pending = new PendingOutput(task, PATIENCE, this::publishLate);
    this.records = JobRecords.keptBy(task);
    this.open = new OpenRuns(task, lostAfter);
    this.runAssigner = new RunAssigner(task, records, this::spanOf, this::send);
    this.trackers = task.keep("job", JobTracker::toBytes, this::parse);
    upgrade(new OldListings(task));
    task.every(
        OpenRuns.TICK,
        () -> open.tick().forEach(due -> task.isolate(due.runId(), () -> attendTo(due))));
  }

  /** The runs become open, so their full records follow at the next ticks. */
  private void upgrade(OldListings old) {
    var count = new AtomicInteger();
    old.forEach(
        record -> {
          String runId = record.getStatus().getRunId();
          if (records.get(runId) == null) {
            records.put(runId, record);
          }
          open.heard(runId);
          runAssigner.adopt(record.getStatus());
          old.remove(runId);
          if (count.getAndIncrement() % UPGRADED_AT_ONCE == 0) {
            task.writeBack();
          }
        });
  }

  @Override
  public void accept(String asked, byte[] message, long time) throws IOException {
    NodeSummary summary = NodeSummary.parseFrom(message);
    if (!summary.hasSnapshot()) {
      track(summary);
      return;
    }
    String id = track(summary.toBuilder().clearSnapshot().build());
    var passedOn = JobStatus.newBuilder().setId(id).setSnapshot(summary.getSnapshot());
    task.emit(asked, passedOn.build().toByteArray(), summary.getSampledAt());
  }

  /** Returns the id that the summary's run goes by. */
  private String track(NodeSummary summary) {
    String known = runOfJobOnNode.get(summary.getJobOnNode());
    String runId = known == null ? assign(summary) : known;
    JobTracker tracker =
        Objects.requireNonNullElseGet(trackers.get(runId), () -> new JobTracker(thresholds));
    JobTracker.Change change = tracker.accept(summary);
    trackers.put(runId, tracker);
    JobRecord last = records.get(runId);
    if (last == null) {
      String id = runAssigner.start(summary, runId);
      open.heard(runId);
      publish(new TrackedRun(id, runId, false, tracker));
      return id;
    }
    String id = last.getStatus().getId();
    if (change != JobTracker.Change.NOTHING) {
      open.heard(runId);
      // Late frames of a node on which the job has ended say nothing of the lost nodes.
      boolean lost = last.getStatus().getLost() && summary.getEnded();
      if (change == JobTracker.Change.MAJOR || lost != last.getStatus().getLost()) {
        publish(new TrackedRun(id, runId, lost, tracker));
      } else {
        pending.add(runId);
      }
    }
    return id;
  }

  private String assign(NodeSummary summary) {
    String runId =
        runAssigner
            .runToJoin(summary)
            .orElseGet(() -> JobIds.runId(summary.getJob().getId(), summary.getJobOnNode()));
    runOfJobOnNode.put(summary.getJobOnNode(), runId);
    return runId;
  }

  private void publish(TrackedRun run) {
    JobStatus status = run.status();
    task.emit(status.getJob().getId(), status.toByteArray(), status.getSampledAt());
    pending.remove(run.runId());
    JobRecord last = records.get(run.runId());
    if (last == null || JobRecords.isNews(last.getStatus(), status)) {
      record(run, status);
    }
  }

  private void publishLate(String runId) {
    live(runId).ifPresent(this::publish);
  }

  private void attendTo(OpenRuns.Due due) {
    TrackedRun run = live(due.runId()).orElse(null);
    if (run == null) {
      open.recorded(due.runId(), false);
    } else if (due.lost()) {
      publish(new TrackedRun(run.id(), run.runId(), true, run.tracker()));
    } else {
      record(run, run.status());
    }
  }

  private void record(TrackedRun run, JobStatus status) {
    JobRecord last =
        Objects.requireNonNullElse(records.get(run.runId()), JobRecord.getDefaultInstance());
    send(JobRecords.after(last, status, run.tracker().nodes()));
    open.recorded(run.runId(), !status.getEnded());
    runAssigner.renew(status.getJob().getId());
  }

  private void send(JobRecord record) {
    records.put(record.getStatus().getRunId(), record);
    // One that comes from an old listing is still open, and is sent once it has its figures.
    if (record.hasUsage()) {
      task.emitRecord(record);
    }
  }

  private Optional<TrackedRun> live(String runId) {
    JobRecord record = records.get(runId);
    JobTracker tracker = trackers.get(runId);
    return record == null || tracker == null
        ? Optional.empty()
        : Optional.of(TrackedRun.of(record, tracker));
  }

  /** An open run's record may be behind its tracker. */
  private RunAssigner.Span spanOf(JobRecord record) {
    JobStatus status = record.getStatus();
    JobTracker tracker = open.has(status.getRunId()) ? trackers.get(status.getRunId()) : null;
    return tracker == null
        ? new RunAssigner.Span(
            status.getEnded() && !status.getLost(),
            status.getStartedAt(),
            status.getSampledAt(),
            name -> record.getNodesList().stream().anyMatch(node -> node.getName().equals(name)))
        : new RunAssigner.Span(
            tracker.ended(),
            tracker.nodes().startedAt(),
            tracker.nodes().sampledAt(),
            name ->
                tracker.nodes().summaries().anyMatch(summary -> summary.getNode().equals(name)));
  }

  @Override
  public void expired(String storeKey) {
    open.expired(storeKey);
  }

  /**
   * A copy of the run that an id means to a viewer, if it is on this partition. Any thread may ask.
   */
  Optional<TrackedRun> find(String id, Viewer viewer) {
    return runAssigner
        .find(id, job -> viewer.sees(job.getUser(), job.getNamespace()))
        .flatMap(
            record ->
                task.read(() -> trackers.bytes(record.getStatus().getRunId()))
                    .map(bytes -> TrackedRun.of(record, parse(bytes))));
  }

  /** Empty unless the stay's job is on this partition. Any thread may ask. */
  Optional<RunOfStay> runOf(String jobOnNode) {
    return task.read(() -> runOfJobOnNode.bytes(jobOnNode))
        .map(runId -> new RunOfStay(jobOnNode, new String(runId, UTF_8)));
  }

  private JobTracker parse(byte[] bytes) {
    return JobTracker.parse(bytes, thresholds);
  }
}
