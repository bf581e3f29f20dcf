package io.pinwatch.analysis.stages;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;

/**
 * A live run without its threads.
 *
 * @param id the id that it goes by now
 * @param lost its nodes have been given up
 */
public record TrackedRun(String id, String runId, boolean lost, JobTracker tracker) {
  static TrackedRun of(JobRecord record, JobTracker tracker) {
    JobStatus status = record.getStatus();
    return new TrackedRun(status.getId(), status.getRunId(), status.getLost(), tracker);
  }

  public JobStatus status() {
    JobStatus status = tracker.status(id).toBuilder().setRunId(runId).build();
    return lost && !status.getEnded() ? JobStatuses.asLost(status) : status;
  }
}
