package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.LongStream;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** The embedded database. One thread of one process writes it. */
final class SqliteDialect implements Dialect {
  private static final int STEPS_BETWEEN_CHECKS = 100_000;

  private static final int SAMPLE = 64;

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
  public Sql candidates(Connection connection, List<List<String>> texts) throws SQLException {
    String match = texts.isEmpty() ? "" : new TrigramQuery(sample(connection)).of(texts);
    return match.isEmpty()
        ? Sql.of("FROM job WHERE TRUE")
        : Sql.of(
            "FROM (SELECT rowid AS hit FROM job_words WHERE job_words MATCH ?) CROSS JOIN job WHERE seq = hit",
            match);
  }

  /** The words of some jobs from all over the table. */
  private static List<String> sample(Connection connection) throws SQLException {
    long first = Sql.of("SELECT min(seq) FROM job").numbers(connection).getFirst();
    long last = Sql.of("SELECT max(seq) FROM job").numbers(connection).getFirst();
    return Sql.of("SELECT words FROM job WHERE seq")
        .in(
            LongStream.range(0, SAMPLE)
                .map(i -> first + (last - first) * i / SAMPLE)
                .boxed()
                .toList())
        .query(connection, row -> row.getString(1));
  }

  @Override
  public String jobsByRank() {
    return "job INDEXED BY job_by_rank";
  }
}
