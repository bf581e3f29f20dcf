package io.pinwatch.analysis.history;

import io.pinwatch.history.Dimension;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.run.Job;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.wire.JobStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One page of the job list. Few matches are found through the search index and sorted. Many matches
 * would take long to sort, but then the first jobs in the list's order usually fill the page.
 */
final class JobSearch {
  /** Counting stops this far beyond the page's offset. */
  static final int MOST_COUNTED = 10_000;

  private static final int MOST_WALKED = 20_000;
  private static final String RANK = "ORDER BY tier, waste DESC, started_at DESC, run_id";

  private final Dialect dialect;
  private final JobQuery query;

  /** The job's text holds one choice of each entry. */
  private final List<List<String>> texts = new ArrayList<>();

  private record Found(long count, List<Long> page) {}

  JobSearch(Dialect dialect, JobQuery query, Viewer viewer) {
    this.dialect = dialect;
    this.query = query;
    if (!viewer.seesAll()) {
      texts.add(Owners.of(viewer).stream().map(SearchText::owner).toList());
    }
    query.words().forEach(word -> texts.add(SearchText.choices(word)));
    query
        .filters()
        .forEach(
            (dimension, value) ->
                texts.add(
                    (dimension == Dimension.USER
                            ? Stream.of(dimension, Dimension.NAMESPACE)
                            : Stream.of(dimension))
                        .map(each -> SearchText.exactly(each, value))
                        .toList()));
    if (!query.job().isEmpty()) {
      require(SearchText.word(query.job()));
    }
    if (query.state() == Job.State.LOST) {
      require(SearchText.LOST);
    }
  }

  /** Selects only jobs whose {@link SearchText} holds this. */
  void require(String text) {
    texts.add(List.of(text));
  }

  JobPage run(Connection connection, long now, boolean catchingUp) throws SQLException {
    long most = (long) query.offset() + MOST_COUNTED;
    Found found = sorted(connection, most + 1);
    long count = found.count();
    List<Long> seqs = count > most ? paged(firstInRank()).numbers(connection) : found.page();
    if (count > most && seqs.size() < query.limit()) {
      seqs = sorted(connection, Long.MAX_VALUE).page();
    }
    List<ListedJob> jobs =
        JobTable.statuses(connection, seqs).stream()
            .map(status -> ListedJob.of(JobStatuses.asOf(status, now)))
            .toList();
    return new JobPage(
        jobs, (int) Math.min(count, most), count > most, query.offset(), query.limit(), catchingUp);
  }

  /** The matches that started last, in place of the list's order. */
  List<JobStatus> newest(Connection connection) throws SQLException {
    Sql select =
        Sql.of("SELECT seq")
            .add(matches(connection))
            .add("ORDER BY started_at DESC LIMIT ?", query.limit());
    return JobTable.statuses(connection, select.numbers(connection));
  }

  /** Counts and sorts up to so many matches. The page is right if there are fewer. */
  private Found sorted(Connection connection, long most) throws SQLException {
    List<Map.Entry<Long, Long>> rows =
        Sql.of("WITH found AS MATERIALIZED (SELECT seq, tier, waste, started_at, run_id")
            .add(matches(connection))
            .add("LIMIT ?)", most)
            .add("SELECT total, seq FROM (SELECT count(*) AS total FROM found) counted LEFT JOIN (")
            .add(paged(Sql.of("SELECT * FROM found")))
            .add(") page ON TRUE " + RANK)
            .query(connection, row -> Map.entry(row.getLong(1), row.getLong(2)));
    long count = rows.getFirst().getKey();
    return new Found(
        count,
        count > query.offset() ? rows.stream().map(Map.Entry::getValue).toList() : List.of());
  }

  private Sql paged(Sql select) {
    return select.add(RANK + " LIMIT ? OFFSET ?", query.limit(), query.offset());
  }

  private Sql matches(Connection connection) throws SQLException {
    // Running jobs are few, and a common word's entry in the search index is long.
    Sql from =
        query.state() == Job.State.RUNNING
            ? Sql.of("FROM job WHERE TRUE")
            : dialect.candidates(connection, texts);
    return from.add("AND").add(stateAndTime()).add("AND").add(hasTexts());
  }

  private Sql firstInRank() {
    Sql ranked = Sql.of("FROM " + dialect.jobsByRank() + " WHERE").add(stateAndTime());
    return texts.isEmpty()
        ? Sql.of("SELECT seq").add(ranked)
        : Sql.of("SELECT seq FROM (SELECT *")
            .add(ranked)
            .add(RANK + " LIMIT " + MOST_WALKED + ") ranked WHERE")
            .add(hasTexts());
  }

  private Sql stateAndTime() {
    Job.State state = query.state();
    int first =
        state == null || state == Job.State.RUNNING ? Tier.RUNNING.number : Tier.RECENT.number;
    int last = state == Job.State.RUNNING ? Tier.RUNNING.number : Tier.OLDER.number;
    Sql condition = Sql.of("tier BETWEEN " + first + " AND " + last);
    if (state != null) {
      condition.add("AND state = ?", state.id());
    }
    if (query.since() != null) {
      // With the tiers as a list, the index by time can start at this time in each.
      condition.add("AND tier IN (0, 1, 2) AND sampled_at >= ?", query.since());
    }
    if (query.until() != null) {
      condition.add("AND started_at < ?", query.until());
    }
    return condition;
  }

  private Sql hasTexts() {
    Sql condition =
        query.job().isEmpty()
            ? Sql.of("TRUE")
            : dialect.contains("lower_id", SearchText.word(query.job()));
    for (List<String> choices : texts) {
      condition.add("AND (FALSE");
      choices.forEach(text -> condition.add("OR").add(dialect.contains("words", text)));
      condition.add(")");
    }
    return condition;
  }
}
