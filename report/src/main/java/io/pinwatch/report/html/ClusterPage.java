package io.pinwatch.report.html;

import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One page of the list of jobs.
 *
 * @param search what the reader searched for
 * @param offset how many jobs come before this page
 * @param total how many jobs the search finds
 * @param listedSince jobs that ended before this time may be missing; null if none are
 */
public record ClusterPage(
    List<Row> rows, String search, int offset, int total, @Nullable Long listedSince) {
  public static final int ROWS = 50;

  /** One job. Its program is empty when unknown. */
  public record Row(
      Job job,
      String program,
      boolean uploaded,
      double wastedCoreSeconds,
      Metrics metrics,
      List<Finding> findings) {

    public String owner() {

      return job.user() != null ? job.user() : Objects.requireNonNullElse(job.namespace(), "");
    }
  }

  public byte[] bytes() {
    return Templates.render("cluster.jte", this);
  }
}
