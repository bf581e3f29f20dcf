package io.pinwatch.report.text;

import io.pinwatch.history.ListedJob;
import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.report.Formats;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The job list and the totals of waste, as tables for a terminal. */
public final class HistoryText {
  private static final int HOUR = 3600;

  private HistoryText() {}

  /** The id that the scheduler prints. */
  static String idOf(Job job) {
    return Objects.requireNonNullElse(job.arrayElement(), job.id());
  }

  public static String jobs(List<ListedJob> jobs, Screen screen) {
    if (jobs.isEmpty()) {
      return "No job matches.\n";
    }
    var out = new Lines(screen);
    var table = new TextTable<>(jobs);
    table.words("Job", row -> idOf(row.job()));
    table.words("User", row -> orEmpty(row.job().user()));
    table.words("Program", row -> orEmpty(row.program()));
    table.words("State", row -> row.job().state().id());
    table.words(
        "Worst cause",
        row ->
            row.findings().stream()
                .min(Finding.WORST_FIRST)
                .map(finding -> finding.cause().id())
                .orElse(""));
    table.numbers(
        "Wasted",
        row -> row.wastedCoreSeconds() > 0 ? Formats.coreTime(row.wastedCoreSeconds()) : "");
    table.numbers("Time", row -> Formats.seconds(row.metrics().wallSeconds()));
    table.words("Account", row -> orEmpty(row.job().account()));
    table.words("Namespace", row -> orEmpty(row.job().namespace()));
    table.words("Started", row -> Formats.time(row.job().startedAt()));
    table.words("Name", row -> orEmpty(row.job().name()));
    table.print(out);
    return out.toString();
  }

  public static String waste(WasteReport report, Screen screen) {
    String span = "from " + dayOf(report.since()) + " to " + dayOf(report.until() - 1) + " (UTC)";
    WasteRow total = report.total();
    if (total.jobs() == 0 && report.rows().isEmpty()) {
      return "No job ran " + span + ".\n";
    }
    int unit =
        Objects.requireNonNullElse(total.allocatedCoreSeconds(), total.wastedCoreSeconds())
                >= 10 * HOUR
            ? HOUR
            : 1;
    var out = new Lines(screen);
    out.add(Style.BOLD, (unit == HOUR ? "Core-hours " : "Core-seconds ") + span);
    var rows = new ArrayList<>(report.rows());
    rows.add(total);
    String by = report.by().id();
    var table = new TextTable<>(rows);
    table.words(
        by.substring(0, 1).toUpperCase(Locale.ROOT) + by.substring(1),
        row -> Objects.requireNonNullElse(row.key(), "All jobs"));
    table.numbers("Jobs", row -> Long.toString(row.jobs()));
    table.numbers("Wasted", row -> amount(row.wastedCoreSeconds(), unit));
    table.numbers(
        "Of granted",
        row ->
            row.allocatedCoreSeconds() == null
                ? ""
                : Formats.percent(row.wastedCoreSeconds() / row.allocatedCoreSeconds()));
    table.numbers("Granted", row -> amount(row.allocatedCoreSeconds(), unit));
    table.numbers("CPU", row -> amount(row.cpuSeconds(), unit));
    table.numbers("Useful", row -> amount(row.usefulSeconds(), unit));
    table.print(out);
    return out.toString();
  }

  private static String amount(@Nullable Double seconds, int unit) {
    return seconds == null ? "" : String.format(Locale.ROOT, "%.1f", seconds / unit);
  }

  private static LocalDate dayOf(long epochMillis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis), ZoneOffset.UTC);
  }

  private static String orEmpty(@Nullable String text) {
    return Objects.requireNonNullElse(text, "");
  }
}
