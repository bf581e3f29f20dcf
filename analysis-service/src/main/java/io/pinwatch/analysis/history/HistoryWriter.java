package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies the topic of job records to the database. The offsets are stored with the rows, so an
 * empty or restored database is filled from where it stands. Replicas that share a database all
 * read the whole topic, and each record is applied by the first that comes to it.
 */
public final class HistoryWriter {
  private final Database database;
  private final Retention retention;
  private final JobTable jobs;
  private final String topicId;

  /** A topic that is made anew has a new id, so the old one's offsets do not apply to it. */
  public HistoryWriter(Database database, Retention retention, String topicId) {
    this.database = database;
    this.retention = retention;
    this.jobs = new JobTable(database.dialect(), retention);
    this.topicId = topicId;
  }

  /**
   * Applies the records that are next in their partitions.
   *
   * @param from by partition, the offset from which the records were read; absent for 0
   * @return the offsets from which to read on
   */
  public Map<Integer, Long> write(Map<Integer, Long> from, List<TopicRecord> records, long now)
      throws SQLException {
    return database.write(
        connection -> {
          Map<Integer, Long> stored = positions(connection);
          List<TopicRecord> next =
              records.stream()
                  .filter(
                      record -> {
                        long position = stored.getOrDefault(record.partition(), 0L);
                        return position >= from.getOrDefault(record.partition(), 0L)
                            && record.offset() >= position;
                      })
                  .toList();
          List<JobTable.Change> changes = jobs.put(connection, next, now);
          DailyTotals.update(connection, changes, retention.firstDay(now));
          UnevenNodes.update(connection, changes, now);
          var moved = new HashMap<Integer, Long>();
          next.forEach(record -> moved.put(record.partition(), record.offset() + 1));
          move(connection, moved);
          stored.putAll(moved);
          return stored;
        });
  }

  /** Moves each partition back to the given offset if it is beyond it, and returns the offsets. */
  Map<Integer, Long> rewind(Map<Integer, Long> most) throws SQLException {
    return database.write(
        connection -> {
          Map<Integer, Long> stored = positions(connection);
          stored.replaceAll(
              (partition, offset) -> Math.min(offset, most.getOrDefault(partition, offset)));
          move(connection, stored);
          return stored;
        });
  }

  /**
   * Does some of the ageing and deleting that is due, and says whether more is.
   *
   * @param readUntil every record that was written before this time has been read
   */
  public boolean tidy(long now, long readUntil) throws SQLException {
    return database.write(
        connection -> {
          DailyTotals.deleteBefore(connection, retention.firstDay(now));
          UnevenNodes.deleteOld(connection, now);
          return jobs.tidy(connection, now, readUntil);
        });
  }

  private Map<Integer, Long> positions(Connection connection) throws SQLException {
    var positions = new HashMap<Integer, Long>();
    Sql.of("SELECT partition_number, next_offset FROM topic_position WHERE topic_id = ?", topicId)
        .query(connection, row -> Map.entry(row.getInt(1), row.getLong(2)))
        .forEach(position -> positions.put(position.getKey(), position.getValue()));
    return positions;
  }

  private void move(Connection connection, Map<Integer, Long> offsets) throws SQLException {
    Sql.batch(
        connection,
        "INSERT INTO topic_position (topic_id, partition_number, next_offset) VALUES (?, ?, ?) ON CONFLICT (topic_id, partition_number) DO UPDATE SET next_offset = excluded.next_offset",
        offsets.entrySet().stream()
            .map(each -> List.<Object>of(topicId, each.getKey(), each.getValue()))
            .toList());
  }
}
