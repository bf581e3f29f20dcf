package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** All that differs between the embedded database and a shared one. */
sealed interface Dialect permits SqliteDialect, PostgresDialect {
  /** The folder of its own migrations. */
  String name();

  /** What the common migrations leave open. */
  Map<String, String> placeholders();

  /** Makes the queries of this transaction fail when they take longer. */
  void beginReading(Connection connection, Duration limit) throws SQLException;

  /** Waits until no other replica writes. */
  void beginWriting(Connection connection) throws SQLException;

  /** Brings the search index up to date with the new words of these jobs, by their seq. */
  void index(Connection connection, SortedMap<Long, String> words) throws SQLException;

  void unindex(Connection connection, List<Long> seqs) throws SQLException;

  /** The condition that a column holds a text, in the same case. */
  Sql contains(String column, String text);

  /**
   * {@code FROM} and {@code WHERE} for at least the jobs whose words hold one choice of each entry.
   */
  Sql candidates(Connection connection, List<List<String>> texts) throws SQLException;

  /** The table of jobs, to be read in the order of the list. */
  String jobsByRank();
}
