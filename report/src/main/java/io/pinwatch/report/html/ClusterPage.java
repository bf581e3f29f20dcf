package io.pinwatch.report.html;

import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.WasteReport;
import io.pinwatch.run.Job;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of the list of jobs.
 *
 * @param search what the reader searched for
 * @param filters the address's other parameters that select jobs, such as {@code account}
 * @param week the totals by cause, on the first page of the whole list
 */
public record ClusterPage(
    JobPage list, String search, Map<String, String> filters, @Nullable WasteReport week) {
  public static final int ROWS = 50;

  public ClusterPage withWeek(WasteReport totals) {
    return new ClusterPage(list, search, filters, totals);
  }

  public byte[] bytes() {
    return Templates.render("cluster.jte", this);
  }

  /** The address of another page of the same list. */
  public String from(int offset) {
    return PageLinks.search(search, filters, offset);
  }

  public boolean isWholeList() {
    return search.isBlank() && filters.isEmpty();
  }

  /** What a row calls its job. An upload's id says nothing to a person. */
  public static String title(ListedJob row) {
    Job job = row.job();
    String element = job.id().equals(job.runId()) ? null : job.arrayElement();
    return Objects.requireNonNullElse(row.uploaded() ? job.name() : element, job.id());
  }

  public static String subtitle(ListedJob row) {
    Job job = row.job();
    return joined(
        Stream.of(job.name(), job.workload(), row.program(), job.file())
            .filter(text -> !title(row).equals(text)));
  }

  public static String owner(ListedJob row) {
    Job job = row.job();
    return joined(Stream.of(job.user(), job.namespace(), job.account()));
  }

  private static String joined(Stream<@Nullable String> texts) {
    return texts.filter(Objects::nonNull).distinct().collect(Collectors.joining(" · "));
  }
}
