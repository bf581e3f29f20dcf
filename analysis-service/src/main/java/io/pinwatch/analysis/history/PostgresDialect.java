package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** A PostgreSQL server that the replicas share. */
final class PostgresDialect implements Dialect {
  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public Map<String, String> placeholders() {
    return Map.of("row_number", "BIGINT", "bytes", "BYTEA", "clustered", "");
  }

  @Override
  public void beginReading(Connection connection, Duration limit) throws SQLException {
    // The best plan for a search depends on how common its words are.
    run(
        connection,
        "SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL jit = off; SET LOCAL statement_timeout = "
            + limit.toMillis());
  }

  @Override
  public void beginWriting(Connection connection) throws SQLException {
    // The timeout frees the lock of a replica that hangs. A commit that a crash loses is read
    // again.
    run(
        connection,
        "SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL synchronous_commit = off; LOCK TABLE topic_position IN EXCLUSIVE MODE");
  }

  private static void run(Connection connection, String statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(statements);
    }
  }

  /** The server maintains the index. */
  @Override
  public void index(Connection connection, SortedMap<Long, String> words) {}

  @Override
  public void unindex(Connection connection, List<Long> seqs) {}

  @Override
  public Sql contains(String column, String text) {
    return Sql.of(column + " LIKE ? ESCAPE '!'", "%" + text.replaceAll("[!%_]", "!$0") + "%");
  }

  @Override
  public Sql candidates(Connection connection, List<List<String>> texts) {
    return Sql.of("FROM job WHERE TRUE");
  }

  @Override
  public String jobsByRank() {
    return "job";
  }
}
