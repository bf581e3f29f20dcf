package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCoding;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.run.Finding;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;

/** From uploads to jobs that have ended. A file that is already known only gains an uploader. */
final class ReportStage implements Stage {
  private static final Duration UPGRADE_INTERVAL = Duration.ofSeconds(2);
  private static final int UPGRADED_AT_ONCE = 100;
  private static final int MOST_UPLOADERS = 100;

  private final StageContext task;
  private final WriteBackCache<byte[]> runs;
  private final WriteBackCache<JobRecord> records;
  private final OldListings old;
  private final Queue<String> toUpgrade = new ArrayDeque<>();

  ReportStage(StageContext task) {
    this.task = task;
    // Records are stored after runs, so a run that has a record is stored in full.
    this.runs = task.keep("run", bytes -> bytes, bytes -> bytes);
    this.records = JobRecords.keptBy(task);
    this.old = new OldListings(task);
    old.forEach(record -> toUpgrade.add(record.getStatus().getRunId()));
    task.every(UPGRADE_INTERVAL, this::upgradeSome);
  }

  @Override
  public void accept(String key, byte[] message, long uploadedAt) throws IOException {
    List<Run> uploaded = PackedRuns.unpack(key, message);
    var upload = new UploadId(key);
    for (int i = 0; i < uploaded.size(); i++) {
      Run run = uploaded.get(i);
      JobStatus status = statusOf(upload.jobId(i), run, uploadedAt);
      JobRecord known = records.get(status.getId());
      if (known == null) {
        runs.put(status.getId(), RunJson.bytes(List.of(run.withJob(JobStatuses.job(status)))));
        send(JobRecords.ofUpload(status, run));
        task.emit(key, status.toByteArray(), uploadedAt);
      } else {
        addUploader(known, status.getJob().getUser());
      }
    }
    // Reports are large, so they should not wait in memory for the usual commit.
    task.commitSoon();
  }

  private void addUploader(JobRecord known, String user) {
    if (!user.isEmpty()
        && !known.getUploadersList().contains(user)
        && known.getUploadersCount() < MOST_UPLOADERS) {
      send(known.toBuilder().addUploaders(user).build());
    }
  }

  private void send(JobRecord record) {
    records.put(record.getStatus().getRunId(), record);
    task.emitRecord(record);
  }

  private static JobStatus statusOf(String id, Run run, long uploadedAt) {
    JobStatus.Builder status = UploadId.ofJob(id).orElseThrow().originOf(run).toBuilder();
    status.getJobBuilder().setId(id);
    return status
        .setId(id)
        .setRunId(id)
        .setUploaded(true)
        .setEnded(true)
        .setStartedAt(uploadedAt)
        .setSampledAt(uploadedAt)
        .setDetails(JobDetails.newBuilder().setName(shortened(run.name())))
        .setProgram(shortened(programOf(run)))
        .setMetrics(MetricsCoding.toRecord(run.metrics()))
        .addAllFindings(run.findings().stream().map(Finding::toRecord).toList())
        .build();
  }

  private static String shortened(String name) {
    return "%.255s".formatted(name);
  }

  /** The busiest process; or else the command's program; or else the run's name. */
  private static String programOf(Run run) {
    return run.nodes().stream()
        .flatMap(node -> node.processes().stream())
        .filter(process -> process.name() != null)
        .max(
            Comparator.comparingDouble(
                process -> Objects.requireNonNullElse(process.metrics().cpuSeconds(), 0.0)))
        .map(ProcessRun::name)
        .or(
            () ->
                Optional.ofNullable(run.configuration().runCommand())
                    .map(command -> command.strip().replaceFirst("(?s)\\s.*", ""))
                    .map(path -> path.substring(path.lastIndexOf('/') + 1)))
        // MAQAO may write the placeholder <executable>.
        .filter(name -> !name.isEmpty() && !name.startsWith("<"))
        .orElse(run.name());
  }

  private void upgradeSome() {
    for (int i = 0; i < UPGRADED_AT_ONCE && !toUpgrade.isEmpty(); i++) {
      String id = toUpgrade.remove();
      task.isolate(id, () -> upgrade(id));
    }
  }

  private void upgrade(String id) {
    if (records.get(id) == null) {
      run(id)
          .ifPresent(
              run ->
                  send(
                      JobRecords.ofUpload(
                          statusOf(id, run, Objects.requireNonNull(run.job()).startedAt()), run)));
    }
    old.remove(id);
  }

  Optional<Run> run(String id) {
    return task.read(() -> runs.bytes(id)).map(bytes -> RunJson.read(id, bytes).getFirst());
  }
}
