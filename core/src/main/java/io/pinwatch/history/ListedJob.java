package io.pinwatch.history;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.wire.JobStatus;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job without its nodes and threads. In JSON, the fields of its {@link Job} stand beside the
 * rest.
 *
 * @param program the busiest process
 */
@RecordBuilder
public record ListedJob(
    Job job,
    @Nullable String program,
    boolean uploaded,
    double wastedCoreSeconds,
    Metrics metrics,
    @Nullable Metrics rolling,
    List<Finding> findings)
    implements ListedJobBuilder.With {

  public static ListedJob of(JobStatus status) {
    return new ListedJob(
        JobStatuses.job(status),
        JobStatuses.program(status),
        status.getUploaded(),
        JobStatuses.wastedCoreSeconds(status),
        JobStatuses.metrics(status),
        JobStatuses.rolling(status),
        Finding.allOf(status.getFindingsList()));
  }
}
