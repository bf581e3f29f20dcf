package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.history.WasteQuery;
import io.pinwatch.history.Dimension;
import io.pinwatch.report.Formats;
import io.pinwatch.run.Job;
import io.pinwatch.run.Named;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's query. Each method throws IllegalArgumentException for a value that is wrong.
 */
public final class Parameters {
  private static final Pattern AGO = Pattern.compile("(\\d{1,6})([smhdw])");
  private static final Duration USUAL_WASTE_SPAN = Duration.ofDays(7);
  private static final int USUAL_WASTE_ROWS = 10_000;

  private final Map<String, List<String>> given;
  private final long now;
  private final Set<String> known = new LinkedHashSet<>();

  public Parameters(Map<String, List<String>> given, long now) {
    this.given = given;
    this.now = now;
  }

  public JobQuery jobQuery(int usualLimit) {
    List<String> words = JobQuery.wordsOf(text("q"));
    String job = text("job");
    var filters = new EnumMap<Dimension, String>(Dimension.class);
    for (Dimension dimension : Dimension.values()) {
      String value = text(dimension.id());
      if (!value.isEmpty()) {
        filters.put(dimension, value);
      }
    }
    return new JobQuery(
        words,
        job,
        filters,
        choice("state", Job.State.values()),
        time("since"),
        time("until"),
        number("offset", 0, 0, Integer.MAX_VALUE),
        number("limit", usualLimit, 1, JobQuery.MAX_LIMIT));
  }

  public WasteQuery wasteQuery() {
    Dimension by = Objects.requireNonNullElse(choice("by", Dimension.values()), Dimension.USER);
    String key = text("key");
    Long since = time("since");
    long until = Objects.requireNonNullElse(time("until"), now + 1);
    return new WasteQuery(
        by,
        key.isEmpty() ? null : key,
        Objects.requireNonNullElse(since, until - USUAL_WASTE_SPAN.toMillis()),
        until,
        number("limit", USUAL_WASTE_ROWS, 1, WasteQuery.MAX_LIMIT));
  }

  /** The parameters that earlier calls have read and found set, less the search and the paging. */
  public Map<String, String> filters() {
    var filters = new LinkedHashMap<String, String>();
    List.copyOf(known).forEach(name -> filters.put(name, text(name)));
    filters.values().removeIf(String::isEmpty);
    filters.keySet().removeAll(Set.of("q", "offset", "limit"));
    return filters;
  }

  /** Refuses the parameters that no earlier call has read. A misspelt filter would select all. */
  public void refuseOthers() {
    if (!known.containsAll(given.keySet())) {
      String other =
          given.keySet().stream().filter(name -> !known.contains(name)).findFirst().orElseThrow();
      throw new IllegalArgumentException(
          "there is no parameter %.40s; there are %s"
              .formatted(Formats.visible(other), String.join(", ", known)));
    }
  }

  /** Empty if it is not given. */
  public String text(String name) {
    known.add(name);
    List<String> values = given.getOrDefault(name, List.of());
    if (values.size() > 1) {
      throw new IllegalArgumentException(name + " must be given only once");
    }
    return values.isEmpty() ? "" : values.getFirst();
  }

  private int number(String name, int usual, int least, int most) {
    String text = text(name);
    if (text.isEmpty()) {
      return usual;
    }
    if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
      throw new IllegalArgumentException(
          "%s must be a whole number from %d to %d".formatted(name, least, most));
    }
    return Integer.parseInt(text);
  }

  private <E extends Named> @Nullable E choice(String name, E[] choices) {
    String text = text(name);
    return text.isEmpty()
        ? null
        : Stream.of(choices)
            .filter(choice -> choice.id().equals(text))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        name
                            + " must be one of "
                            + Stream.of(choices).map(Named::id).collect(Collectors.joining(", "))));
  }

  /** In epoch milliseconds. */
  private @Nullable Long time(String name) {
    String text = text(name);
    Matcher ago = AGO.matcher(text);
    if (text.isEmpty()) {
      return null;
    } else if (ago.matches()) {
      return now - unit(ago.group(2)).getDuration().toMillis() * Long.parseLong(ago.group(1));
    } else if (text.matches("0|\\d{12,14}")) {
      // Fewer digits are more likely seconds, or a span without its unit.
      return Long.parseLong(text);
    } else if (text.matches("\\d{4}-.*")) {
      try {
        return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z")
            .toInstant()
            .toEpochMilli();
      } catch (DateTimeParseException _) {
        // The message below is the clearer one.
      }
    }
    throw new IllegalArgumentException(
        name
            + " must be a time such as 7d, 12h, 2026-01-31, 2026-01-31T08:00Z or epoch milliseconds");
  }

  private static ChronoUnit unit(String letter) {
    return switch (letter) {
      case "s" -> ChronoUnit.SECONDS;
      case "m" -> ChronoUnit.MINUTES;
      case "h" -> ChronoUnit.HOURS;
      case "d" -> ChronoUnit.DAYS;
      default -> ChronoUnit.WEEKS;
    };
  }
}
