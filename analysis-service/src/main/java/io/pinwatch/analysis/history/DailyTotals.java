package io.pinwatch.analysis.history;

import io.pinwatch.history.Dimension;
import io.pinwatch.wire.DailyMillis;
import io.pinwatch.wire.DailyUsage;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.NodeUsage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the totals by day. A record takes out exactly what the run's last record put in, so the
 * totals depend on the newest records alone, however often any of them is read.
 */
final class DailyTotals {
  /** As an owner, the totals of all owners; as a dimension, those of all jobs. */
  static final String ALL = "*";

  private static final List<String> COLUMNS =
      List.of(
          "jobs",
          "started_jobs",
          "allocated",
          "allocated_jobs",
          "cpu",
          "cpu_jobs",
          "useful",
          "useful_jobs",
          "wasted");

  private static final String UPSERT =
      "INSERT INTO daily_total (day, dimension, owner, name, %s) VALUES (?, ?, ?, ?%s) ON CONFLICT (day, dimension, owner, name) DO UPDATE SET %s"
          .formatted(
              String.join(", ", COLUMNS),
              ", ?".repeat(COLUMNS.size()),
              COLUMNS.stream()
                  .map(column -> "%1$s = daily_total.%1$s + excluded.%1$s".formatted(column))
                  .collect(Collectors.joining(", ")));

  /** A row that a run counts in on each of its days, with this part of its cores and CPU time. */
  private record Share(String dimension, String owner, String name, double cores, double cpu) {}

  /** One day of a run. An amount that is unknown is null. */
  private record Day(
      int day,
      boolean first,
      @Nullable Long allocated,
      @Nullable Long cpu,
      @Nullable Long useful,
      Map<String, Long> wasted) {}

  private record Row(int day, String dimension, String owner, String name) {}

  private final Map<Row, long[]> changes = new HashMap<>();
  private final int firstDay;

  private DailyTotals(int firstDay) {
    this.firstDay = firstDay;
  }

  static void update(Connection connection, List<JobTable.Change> jobs, int firstDay)
      throws SQLException {
    var totals = new DailyTotals(firstDay);
    jobs.forEach(
        job ->
            totals.replace(
                Objects.requireNonNullElse(job.before(), JobRecord.getDefaultInstance()),
                job.after()));
    var rows = new ArrayList<List<Object>>();
    totals.changes.forEach(
        (row, amounts) -> {
          if (LongStream.of(amounts).anyMatch(amount -> amount != 0)) {
            var values =
                new ArrayList<Object>(List.of(row.day(), row.dimension(), row.owner(), row.name()));
            LongStream.of(amounts).forEach(values::add);
            rows.add(values);
          }
        });
    Sql.batch(connection, UPSERT, rows);
  }

  static void deleteBefore(Connection connection, int firstDay) throws SQLException {
    Sql.of("DELETE FROM daily_total WHERE day < ?", firstDay).update(connection);
  }

  private void replace(JobRecord before, JobRecord after) {
    List<Share> oldShares = sharesOf(before);
    List<Share> newShares = sharesOf(after);
    Set<Day> oldDays = daysOf(before.getUsage());
    Set<Day> newDays = daysOf(after.getUsage());
    if (oldShares.equals(newShares)) {
      // Of a service that has run for a year, only today has changed.
      newDays.removeIf(oldDays::remove);
    }
    oldDays.forEach(day -> oldShares.forEach(share -> add(day, share, -1)));
    newDays.forEach(day -> newShares.forEach(share -> add(day, share, 1)));
  }

  private void add(Day day, Share share, int sign) {
    long wasted =
        share.dimension().equals(Dimension.CAUSE.id())
            ? day.wasted().getOrDefault(share.name(), 0L)
            : day.wasted().values().stream().mapToLong(Long::longValue).sum();
    long[] amounts = {
      1,
      day.first() ? 1 : 0,
      part(day.allocated(), share.cores()),
      count(day.allocated()),
      part(day.cpu(), share.cpu()),
      count(day.cpu()),
      part(day.useful(), share.cpu()),
      count(day.useful()),
      part(wasted, share.cores())
    };
    long[] sums =
        changes.computeIfAbsent(
            new Row(day.day(), share.dimension(), share.owner(), share.name()),
            _ -> new long[amounts.length]);
    for (int i = 0; i < sums.length; i++) {
      sums[i] += sign * amounts[i];
    }
  }

  private static long part(@Nullable Long amount, double share) {
    return amount == null ? 0 : Math.round(amount * share);
  }

  private static int count(@Nullable Long amount) {
    return amount == null ? 0 : 1;
  }

  private Set<Day> daysOf(DailyUsage usage) {
    var days = new HashSet<Day>();
    for (int i = Math.max(0, firstDay - usage.getFirstDay()); i < usage.getDays(); i++) {
      var wasted = new HashMap<String, Long>();
      for (var cause : usage.getWastedMap().entrySet()) {
        wasted.put(cause.getKey(), Objects.requireNonNullElse(at(cause.getValue(), i), 0L));
      }
      days.add(
          new Day(
              usage.getFirstDay() + i,
              i == 0,
              at(usage.getAllocated(), i),
              at(usage.getCpu(), i),
              at(usage.getUseful(), i),
              wasted));
    }
    return days;
  }

  private static @Nullable Long at(DailyMillis days, int index) {
    return index < days.getValuesCount() ? Long.valueOf(days.getValues(index)) : null;
  }

  private static List<Share> sharesOf(JobRecord record) {
    List<NodeUsage> nodes = record.getNodesList();
    double cores = nodes.stream().mapToDouble(NodeUsage::getCoreSeconds).sum();
    double cpu = nodes.stream().mapToDouble(NodeUsage::getCpuSeconds).sum();
    var shares = new ArrayList<Share>();
    for (String owner : Stream.concat(Stream.of(ALL), Owners.of(record).stream()).toList()) {
      shares.add(new Share(ALL, owner, "", 1, 1));
      for (Dimension dimension : EnumSet.complementOf(EnumSet.of(Dimension.NODE))) {
        SearchText.valuesOf(record, dimension)
            .distinct()
            .forEach(
                name -> shares.add(new Share(dimension.id(), owner, StoredNames.of(name), 1, 1)));
      }
      for (NodeUsage node : nodes) {
        double ofCpu = cpu > 0 ? node.getCpuSeconds() / cpu : 1.0 / nodes.size();
        double ofCores = cores > 0 ? node.getCoreSeconds() / cores : ofCpu;
        shares.add(
            new Share(Dimension.NODE.id(), owner, StoredNames.of(node.getName()), ofCores, ofCpu));
      }
    }
    return shares;
  }
}
