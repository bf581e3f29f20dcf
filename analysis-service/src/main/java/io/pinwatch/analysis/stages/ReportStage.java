package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCoding;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** From report events to jobs that have ended. A file that is already known changes nothing. */
final class ReportStage implements Stage {
  private final StageContext task;
  private final WriteBackCache<byte[]> runs;
  private final RunList runList;

  ReportStage(StageContext task, int listedRuns) {
    this.task = task;
    // Listings last: a listed run is stored in full.
    this.runs = task.keep("run", bytes -> bytes, bytes -> bytes);
    this.runList = new RunList(task, listedRuns);
  }

  @Override
  public void accept(String key, byte[] message, long uploadedAt) throws IOException {
    List<Run> uploaded = PackedRuns.unpack(key, message);
    for (int i = 0; i < uploaded.size(); i++) {
      String id = new UploadId(key).jobId(i);
      if (runList.get(id) == null) {
        add(key, id, uploaded.get(i), uploadedAt);
      }
    }
    // Reports are large, so they should not wait in memory for the usual commit.
    task.commitSoon();
  }

  private void add(String key, String id, Run run, long uploadedAt) {
    JobStatus status =
        JobStatus.newBuilder()
            .setId(id)
            .setJob(JobIdentity.newBuilder().setId(id))
            .setUploaded(true)
            .setEnded(true)
            .setStartedAt(uploadedAt)
            .setSampledAt(uploadedAt)
            .setProgram(run.name())
            .setMetrics(MetricsCoding.toRecord(run.metrics()))
            .addAllFindings(run.findings().stream().map(Finding::toRecord).toList())
            .build();
    runs.put(id, RunJson.bytes(List.of(run.withJob(JobStatuses.job(status)))));
    runList.put(id, status, run.nodes().stream().map(Node::name).toList());
    task.emit(key, status.toByteArray(), uploadedAt);
  }

  @Override
  public void expired(String storeKey) {
    runList.expired(storeKey);
  }

  RunList runList() {
    return runList;
  }

  Optional<Run> run(String id) {
    return task.read(() -> runs.bytes(id)).map(bytes -> RunJson.read(id, bytes).getFirst());
  }
}
