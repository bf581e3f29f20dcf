package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** The embedded database. One thread of one process writes it. */
final class SqliteDialect implements Dialect {
  private static final int STEPS_BETWEEN_CHECKS = 100_000;

  /** So many of a text's trigrams narrow a search well enough. */
  private static final int MOST_TRIGRAMS = 32;

  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public Map<String, String> placeholders() {
    return Map.of("row_number", "INTEGER", "bytes", "BLOB", "clustered", "WITHOUT ROWID");
  }

  @Override
  public void beginReading(Connection connection, Duration limit) throws SQLException {
    long began = System.nanoTime();
    ProgressHandler.setHandler(
        connection.unwrap(SQLiteConnection.class),
        STEPS_BETWEEN_CHECKS,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return System.nanoTime() - began > limit.toNanos() ? 1 : 0;
          }
        });
  }

  @Override
  public void beginWriting(Connection connection) throws SQLException {
    ProgressHandler.clearHandler(connection.unwrap(SQLiteConnection.class));
  }

  @Override
  public void index(Connection connection, SortedMap<Long, String> words) throws SQLException {
    Sql.batch(
        connection,
        "INSERT OR REPLACE INTO job_words (rowid, words) VALUES (?, ?)",
        words.entrySet().stream()
            .map(job -> List.<Object>of(job.getKey(), job.getValue()))
            .toList());
  }

  @Override
  public void unindex(Connection connection, List<Long> seqs) throws SQLException {
    Sql.batch(
        connection, "DELETE FROM job_words WHERE rowid = ?", seqs.stream().map(List::of).toList());
  }

  @Override
  public Sql contains(String column, String text) {
    // Its LIKE ignores case.
    return Sql.of("instr(" + column + ", ?) > 0", text);
  }

  @Override
  public Sql candidates(List<List<String>> texts) {
    String match =
        texts.stream()
            .filter(choices -> choices.stream().noneMatch(text -> trigrams(text).isEmpty()))
            .map(
                choices ->
                    choices.stream()
                        .map(SqliteDialect::trigrams)
                        .collect(Collectors.joining(") OR (", "((", "))")))
            .collect(Collectors.joining(" AND "));
    return match.isEmpty()
        ? Sql.of("FROM job WHERE TRUE")
        : Sql.of(
            "FROM (SELECT rowid AS hit FROM job_words WHERE job_words MATCH ?) CROSS JOIN job WHERE seq = hit",
            match);
  }

  private static String trigrams(String text) {
    int[] points = text.codePoints().toArray();
    return IntStream.range(0, points.length - 2)
        .mapToObj(at -> '"' + new String(points, at, 3).replace("\"", "\"\"") + '"')
        .distinct()
        .limit(MOST_TRIGRAMS)
        .collect(Collectors.joining(" AND "));
  }

  @Override
  public String jobsByRank() {
    return "job INDEXED BY job_by_rank";
  }
}
