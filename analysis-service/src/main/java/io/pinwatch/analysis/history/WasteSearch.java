package io.pinwatch.analysis.history;

import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.service.access.Viewer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums the totals by day over a span of days. */
final class WasteSearch {
  private final WasteQuery query;
  private final List<String> owners;
  private final int firstDay;
  private final int lastDay;

  WasteSearch(WasteQuery query, Viewer viewer, long now, Retention retention) {
    this.query = query;
    this.owners = viewer.seesAll() ? List.of(DailyTotals.ALL) : Owners.of(viewer);
    this.firstDay = Math.max(retention.firstDay(now), DailyUsages.dayOf(query.since()));
    this.lastDay = Math.max(firstDay - 1, DailyUsages.dayOf(Math.min(now, query.until() - 1)));
  }

  WasteReport run(Connection connection, boolean catchingUp) throws SQLException {
    // A job's days follow one another, so each job is there on the first day or starts later.
    String jobs = "sum(CASE WHEN day = " + firstDay + " THEN jobs ELSE started_jobs END)";
    String by = query.by().id();
    List<WasteRow> rows =
        sums("name", jobs, by)
            .add(
                "GROUP BY name HAVING sum(jobs) > 0 ORDER BY sum(wasted) DESC, sum(allocated) DESC, name LIMIT ?",
                query.limit() + 1)
            .query(connection, row -> rowOf(row.getString(1), row));
    String whole = query.key() == null ? DailyTotals.ALL : by;
    WasteRow total =
        sums("0", jobs, whole).query(connection, row -> rowOf(query.key(), row)).getFirst();
    List<WasteRow> days =
        sums("day", "sum(jobs)", whole)
            .add("GROUP BY day HAVING sum(jobs) > 0 ORDER BY day")
            .query(connection, row -> rowOf(LocalDate.ofEpochDay(row.getInt(1)).toString(), row));
    return new WasteReport(
        query.by(),
        firstDay * DailyUsages.DAY_MILLIS,
        (lastDay + 1) * DailyUsages.DAY_MILLIS,
        rows.stream().limit(query.limit()).toList(),
        rows.size() > query.limit(),
        total,
        days,
        catchingUp);
  }

  private Sql sums(String key, String jobs, String dimension) {
    // As a list, the days let the primary key skip the other dimensions and owners.
    List<Integer> days = IntStream.rangeClosed(firstDay, lastDay).boxed().toList();
    Sql select =
        Sql.of("SELECT " + key + ", " + jobs + ",")
            .add(
                "sum(allocated), sum(allocated_jobs), sum(cpu), sum(cpu_jobs), sum(useful), sum(useful_jobs), sum(wasted)")
            .add("FROM daily_total WHERE dimension = ? AND owner", dimension)
            .in(owners)
            .add("AND day")
            .in(days.isEmpty() ? List.of(Integer.MIN_VALUE) : days);
    return query.key() == null ? select : select.add("AND name = ?", StoredNames.of(query.key()));
  }

  private static WasteRow rowOf(@Nullable String key, ResultSet row) throws SQLException {
    return new WasteRow(
        key,
        row.getLong(2),
        seconds(row, 3),
        seconds(row, 5),
        seconds(row, 7),
        row.getDouble(9) / 1000);
  }

  /** The next column counts the jobs for which the amount is known. */
  private static @Nullable Double seconds(ResultSet row, int column) throws SQLException {
    return row.getLong(column + 1) == 0 ? null : row.getDouble(column) / 1000;
  }
}
