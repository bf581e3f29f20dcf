package io.pinwatch.analysis.history;

import io.pinwatch.history.SlowNode;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.NodeUsage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Counts how often each node was the busiest in a job with uneven ranks. Some node always is, so a
 * node is called slow only when its count is three standard deviations above chance. As in {@link
 * DailyTotals}, a record takes out what the run's last record put in.
 */
final class UnevenNodes {
  private static final int DAYS = 30;
  private static final int FEWEST_JOBS = 3;
  private static final int MOST_LISTED = 20;
  private static final double MILLION = 1e6;

  private static final String UPSERT =
      """
      INSERT INTO uneven_node (day, name, jobs, busiest, expected, variance) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT (day, name) DO UPDATE SET jobs = uneven_node.jobs + excluded.jobs,
        busiest = uneven_node.busiest + excluded.busiest, expected = uneven_node.expected + excluded.expected,
        variance = uneven_node.variance + excluded.variance
      """;

  private static final String SLOWEST =
      """
      SELECT name, jobs, busiest, expected FROM (
        SELECT name, sum(jobs) AS jobs, sum(busiest) AS busiest, sum(expected) / 1e6 AS expected, sum(variance) / 1e6 AS variance
        FROM uneven_node WHERE day >= ? GROUP BY name
      ) sums
      WHERE busiest >= ? AND busiest > expected AND (busiest - expected) * (busiest - expected) >= 9 * variance
      ORDER BY busiest - expected DESC, name LIMIT ?
      """;

  /** What one run adds. */
  private record Entry(int day, List<String> nodes, String busiest) {}

  private record Key(int day, String node) {}

  private record Counts(long jobs, long busiest, long expected, long variance) {
    Counts plus(Counts other) {
      return new Counts(
          jobs + other.jobs,
          busiest + other.busiest,
          expected + other.expected,
          variance + other.variance);
    }
  }

  private UnevenNodes() {}

  static void update(Connection connection, List<JobTable.Change> jobs, long now)
      throws SQLException {
    // PostgreSQL runs a batch as one statement, which may change each row only once.
    var sums = new HashMap<Key, Counts>();
    for (JobTable.Change job : jobs) {
      Optional<Entry> before =
          Optional.ofNullable(job.before()).flatMap(record -> entryOf(record, now));
      Optional<Entry> after = entryOf(job.after(), now);
      if (!before.equals(after)) {
        before.ifPresent(entry -> add(entry, -1, sums));
        after.ifPresent(entry -> add(entry, 1, sums));
      }
    }
    var rows = new ArrayList<List<Object>>();
    sums.forEach(
        (key, sum) ->
            rows.add(
                List.of(
                    key.day(),
                    key.node(),
                    sum.jobs(),
                    sum.busiest(),
                    sum.expected(),
                    sum.variance())));
    Sql.batch(connection, UPSERT, rows);
  }

  static void deleteOld(Connection connection, long now) throws SQLException {
    Sql.of("DELETE FROM uneven_node WHERE day < ?", firstDay(now)).update(connection);
  }

  static List<SlowNode> slowest(Connection connection, long now) throws SQLException {
    return Sql.of(SLOWEST, firstDay(now), FEWEST_JOBS, MOST_LISTED)
        .query(
            connection,
            row ->
                new SlowNode(row.getString(1), row.getLong(2), row.getLong(3), row.getDouble(4)));
  }

  /** By the finding that wasted most, of those that name a node. */
  static Optional<String> busiestNode(JobRecord record) {
    return record.getStatus().getFindingsList().stream()
        .filter(finding -> !finding.getBusiestNode().isEmpty())
        .max(Comparator.comparingDouble(FindingRecord::getWastedCoreSeconds))
        .map(FindingRecord::getBusiestNode);
  }

  private static Optional<Entry> entryOf(JobRecord record, long now) {
    int day = DailyUsages.dayOf(record.getStatus().getSampledAt());
    return busiestNode(record)
        .filter(_ -> record.hasUsage() && day >= firstDay(now))
        .map(
            busiest ->
                new Entry(
                    day, record.getNodesList().stream().map(NodeUsage::getName).toList(), busiest));
  }

  private static void add(Entry entry, int sign, Map<Key, Counts> sums) {
    double chance = 1.0 / entry.nodes().size();
    for (String node : entry.nodes()) {
      sums.merge(
          new Key(entry.day(), StoredNames.of(node)),
          new Counts(
              sign,
              node.equals(entry.busiest()) ? sign : 0,
              sign * Math.round(chance * MILLION),
              sign * Math.round(chance * (1 - chance) * MILLION)),
          Counts::plus);
    }
  }

  private static int firstDay(long now) {
    return DailyUsages.dayOf(now) - DAYS;
  }
}
