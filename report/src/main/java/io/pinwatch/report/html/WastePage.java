package io.pinwatch.report.html;

import io.pinwatch.history.Dimension;
import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.report.Formats;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Named;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Totals of core time, and their trend by day.
 *
 * @param parameters those of its address
 */
public record WastePage(WasteReport report, Map<String, String> parameters) {
  public static final int ROWS = 200;

  /** The spans that the page offers, with their values of {@code since}. */
  public static final List<Map.Entry<String, String>> SPANS =
      List.of(
          Map.entry("Week", "7d"),
          Map.entry("Month", "30d"),
          Map.entry("Quarter", "91d"),
          Map.entry("Year", "365d"));

  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  public byte[] bytes() {
    return Templates.render("waste.jte", this);
  }

  /** The address of this page with some parameters changed. An empty value removes one. */
  public String with(Map<String, String> changes) {
    var changed = new HashMap<>(parameters);
    changed.putAll(changes);
    return PageLinks.of("/waste", changed);
  }

  public String csv() {
    return PageLinks.of("/waste.csv", parameters);
  }

  public boolean spans(String since) {
    return !parameters.containsKey("until") && parameters.getOrDefault("since", "7d").equals(since);
  }

  /** The list of the jobs that count in a row. */
  public String jobsOf(WasteRow row) {
    return PageLinks.of(
        "/",
        Map.of(
            report.by().id(),
            Objects.requireNonNullElse(row.key(), ""),
            "since",
            date(report.since()),
            "until",
            date(report.until())));
  }

  /** What a row is called. A cause's id says little without its kind. */
  public String title(WasteRow row) {
    String key = Formats.visible(Objects.requireNonNullElse(row.key(), ""));
    return Named.find(Cause.class, key)
        .filter(_ -> report.by() == Dimension.CAUSE)
        .map(cause -> PageLabels.title(cause.kind()) + " (" + key + ")")
        .orElse(key);
  }

  public String dates() {
    return date(report.since()) + " to " + date(report.until() - 1) + ", in UTC";
  }

  public int dayCount() {
    return (int) ((report.until() - report.since()) / DAY_MILLIS);
  }

  /** How many days of the span come before this one. */
  public long position(WasteRow day) {
    return LocalDate.parse(Objects.requireNonNull(day.key())).toEpochDay()
        - report.since() / DAY_MILLIS;
  }

  /** The top of the trend's axis, in core-seconds. */
  public double highest() {
    return report.days().stream()
        .flatMap(
            day ->
                Stream.of(day.allocatedCoreSeconds(), day.usefulSeconds(), day.wastedCoreSeconds()))
        .filter(Objects::nonNull)
        .mapToDouble(Double::doubleValue)
        .max()
        .orElse(0);
  }

  /** Empty where the grant is unknown, or known for too few of the jobs to hold this amount. */
  public static String ofGranted(@Nullable Double seconds, WasteRow row) {
    Double granted = row.allocatedCoreSeconds();
    return seconds == null || granted == null || seconds > 1.01 * granted
        ? ""
        : Formats.percent(seconds / granted);
  }

  public static String date(long epochMillis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis), ZoneOffset.UTC).toString();
  }
}
