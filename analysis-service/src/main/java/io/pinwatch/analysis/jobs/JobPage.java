package io.pinwatch.analysis.jobs;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.wire.JobStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the job list.
 *
 * @param total how many jobs the query selects, on all pages
 * @param listedSince jobs that ended before this time may be missing; null if none are
 */
public record JobPage(List<Row> rows, int total, @Nullable Long listedSince) {
  /**
   * A job without its nodes and threads.
   *
   * @param program the busiest process, or a report's name for its run
   */
  public record Row(
      Job job,
      @Nullable String program,
      boolean uploaded,
      double wastedCoreSeconds,
      Metrics metrics,
      @Nullable Metrics rolling,
      List<Finding> findings) {

    static Row of(JobStatus status, double wastedCoreSeconds) {
      return new Row(
          JobStatuses.job(status),
          status.getProgram().isEmpty() ? null : status.getProgram(),
          status.getUploaded(),
          wastedCoreSeconds,
          JobStatuses.metrics(status),
          status.hasWindow() ? MetricsCalculator.of(status.getWindow()) : null,
          Finding.allOf(status.getFindingsList()));
    }
  }
}
