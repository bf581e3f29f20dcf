package io.pinwatch.report.html;

import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Objects;

/**
 * One page of the list of jobs.
 *
 * @param search what the reader searched for
 * @param offset how many jobs come before this page
 * @param total how many jobs the search finds
 */
public record ClusterPage(List<Row> rows, String search, int offset, int total) {
  public static final int ROWS = 50;

  /** One job. Its program is empty when unknown. */
  public record Row(Run run, String program, double wastedCoreSeconds) {
    public Job job() {
      return Objects.requireNonNull(run.job());
    }

    public String owner() {
      Job job = job();
      return job.user() != null ? job.user() : Objects.requireNonNullElse(job.namespace(), "");
    }
  }

  public byte[] bytes() {
    return Templates.render("cluster.jte", this);
  }
}
