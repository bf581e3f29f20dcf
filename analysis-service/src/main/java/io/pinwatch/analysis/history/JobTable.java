package io.pinwatch.analysis.history;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the newest record of each run, with the row by which searches find it. */
final class JobTable {
  private static final int MOST_TIDIED = 2000;

  private static final String UPSERT_JOB =
      """
      INSERT INTO job (seq, run_id, lower_id, state, tier, waste, started_at, sampled_at, written_at, words)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (seq) DO UPDATE SET lower_id = excluded.lower_id, state = excluded.state,
        tier = excluded.tier, waste = excluded.waste, started_at = excluded.started_at,
        sampled_at = excluded.sampled_at, written_at = excluded.written_at, words = excluded.words
      """;
  private static final String UPSERT_RECORD =
      "INSERT INTO job_record (seq, record) VALUES (?, ?) ON CONFLICT (seq) DO UPDATE SET record = excluded.record";

  private final Dialect dialect;
  private final Retention retention;

  /** A run's record, and the one that it replaced. */
  record Change(@Nullable JobRecord before, JobRecord after) {}

  private record Stored(long seq, String words, JobRecord record) {}

  JobTable(Dialect dialect, Retention retention) {
    this.dialect = dialect;
    this.retention = retention;
  }

  /** Takes records in the topic's order, and passes over those of an older revision. */
  List<Change> put(Connection connection, List<TopicRecord> records, long now) throws SQLException {
    var newest = new LinkedHashMap<String, TopicRecord>();
    for (TopicRecord each : records) {
      if (each.record() != null) {
        newest.merge(
            keyOf(each.record()),
            each,
            (first, later) -> replaces(recordOf(later), recordOf(first)) ? later : first);
      }
    }
    if (newest.isEmpty()) {
      return List.of();
    }
    Map<String, Stored> stored = stored(connection, newest.keySet());
    long lastSeq = Sql.of("SELECT coalesce(max(seq), 0) FROM job").numbers(connection).getFirst();
    var changes = new ArrayList<Change>();
    var jobs = new ArrayList<List<Object>>();
    var blobs = new ArrayList<List<Object>>();
    var newWords = new TreeMap<Long, String>();
    for (var entry : newest.entrySet()) {
      JobRecord record = recordOf(entry.getValue());
      Stored before = stored.get(entry.getKey());
      if (before == null || replaces(record, before.record())) {
        long seq = before == null ? ++lastSeq : before.seq();
        String words = SearchText.of(record);
        JobStatus status = record.getStatus();
        double waste = JobStatuses.wastedCoreSeconds(status);
        jobs.add(
            List.of(
                seq,
                entry.getKey(),
                SearchText.word(status.getId()),
                JobStatuses.job(status).state().id(),
                Tier.of(status, now, retention).number,
                Double.isFinite(waste) ? waste : 0.0,
                status.getStartedAt(),
                status.getSampledAt(),
                entry.getValue().writtenAt(),
                words));
        blobs.add(List.of(seq, record.toByteArray()));
        if (before == null || !before.words().equals(words)) {
          newWords.put(seq, words);
        }
        changes.add(new Change(before == null ? null : before.record(), record));
      }
    }
    Sql.batch(connection, UPSERT_JOB, jobs);
    Sql.batch(connection, UPSERT_RECORD, blobs);
    dialect.index(connection, newWords);
    return changes;
  }

  private static JobRecord recordOf(TopicRecord read) {
    return Objects.requireNonNull(read.record());
  }

  private static String keyOf(JobRecord record) {
    return StoredNames.of(record.getStatus().getRunId());
  }

  private static boolean replaces(JobRecord later, JobRecord earlier) {
    // A run is lost with no new sample, but runs again only with one.
    return later.getRevision() == earlier.getRevision()
        ? later.getStatus().getEnded() || !earlier.getStatus().getEnded()
        : later.getRevision() > earlier.getRevision();
  }

  private static Map<String, Stored> stored(Connection connection, Set<String> keys)
      throws SQLException {
    return Sql.of("SELECT seq, words, record FROM job JOIN job_record USING (seq) WHERE run_id")
        .in(keys)
        .query(
            connection, row -> new Stored(row.getLong(1), row.getString(2), parse(row.getBytes(3))))
        .stream()
        .collect(Collectors.toMap(each -> keyOf(each.record()), each -> each));
  }

  /** In the order given. */
  static List<JobStatus> statuses(Connection connection, List<Long> seqs) throws SQLException {
    if (seqs.isEmpty()) {
      return List.of();
    }
    Map<Long, JobStatus> bySeq =
        Sql.of("SELECT seq, record FROM job_record WHERE seq")
            .in(seqs)
            .query(connection, row -> Map.entry(row.getLong(1), parse(row.getBytes(2)).getStatus()))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return seqs.stream().flatMap(seq -> Stream.ofNullable(bySeq.get(seq))).toList();
  }

  private static JobRecord parse(byte[] bytes) throws SQLException {
    try {
      return JobRecord.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new SQLException("a stored job record is damaged", e);
    }
  }

  /**
   * Moves some jobs to the tier of their age, and deletes some that have expired.
   *
   * @param readUntil every record that was written before this time has been read
   * @return whether more are waiting
   */
  boolean tidy(Connection connection, long now, long readUntil) throws SQLException {
    int most = 0;
    for (Tier tier : List.of(Tier.RUNNING, Tier.RECENT, Tier.OLDER)) {
      Tier next = tier == Tier.RECENT ? Tier.OLDER : Tier.EXPIRED;
      int moved =
          Sql.of("UPDATE job SET tier = ? WHERE seq IN (", next.number)
              .add(oldest(tier, tier.floor(now, retention), Long.MAX_VALUE))
              .add(")")
              .update(connection);
      most = Math.max(most, moved);
    }
    long cutoff = readUntil - retention.rows().toMillis();
    List<Long> expired = oldest(Tier.EXPIRED, cutoff, cutoff).numbers(connection);
    if (!expired.isEmpty()) {
      Sql.of("DELETE FROM job WHERE seq").in(expired).update(connection);
      Sql.of("DELETE FROM job_record WHERE seq").in(expired).update(connection);
      dialect.unindex(connection, expired);
    }
    return Math.max(most, expired.size()) == MOST_TIDIED;
  }

  private static Sql oldest(Tier tier, long sampledBefore, long writtenBefore) {
    return Sql.of(
        "SELECT seq FROM job WHERE tier = ? AND sampled_at < ? AND written_at < ? ORDER BY sampled_at LIMIT "
            + MOST_TIDIED,
        tier.number,
        sampledBefore,
        writtenBefore);
  }
}
