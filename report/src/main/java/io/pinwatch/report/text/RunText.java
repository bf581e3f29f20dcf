package io.pinwatch.report.text;

import io.pinwatch.report.Comparison;
import io.pinwatch.report.CoreTimeSummary;
import io.pinwatch.report.Formats;
import io.pinwatch.report.MetricColumn;
import io.pinwatch.report.Verdict;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs as text for a terminal: the core time and the findings first, and then tables whose length
 * does not grow with the number of threads. The text is not all ASCII, so write it as UTF-8.
 */
public final class RunText {
  private static final int MOST_ROWS = 24;
  private static final int MOST_ROWS_AMONG_RUNS = 8;
  private static final int MOST_RANKS = 8;
  private static final int MOST_MAPS = 2;

  private RunText() {}

  /** The text ends with a line break. */
  public static String render(List<Run> runs, Screen screen) {
    var out = new Lines(screen);
    List<Run> shown = runs;
    if (runs.size() > 1) {
      Comparison comparison = Comparison.of(runs);
      ComparisonText.print(comparison, out);
      shown = comparison.runs();
    }
    boolean first = true;
    for (Run run : shown) {
      CoreTimeSummary coreTime = CoreTimeSummary.of(run, MOST_RANKS);
      SummaryText.print(run, coreTime, first, out);
      first = false;
      if (coreTime != null) {
        CoreTimeText.printRanks(coreTime, out);
      }
      tables(run, runs.size() > 1 ? MOST_ROWS_AMONG_RUNS : MOST_ROWS, out);
      notes(run, out);
    }
    return out.toString();
  }

  private static void tables(Run run, int mostRows, Lines out) {
    List<Node> nodes =
        run.nodes().stream()
            .sorted(Comparator.comparingDouble(node -> -orZero(node.metrics().waitRatio())))
            .toList();
    if (nodes.size() > 1) {
      nodes(nodes, mostRows, out);
    }
    ThreadTable.print(run, mostRows, out);
    List<Node> mapped = nodes.stream().filter(PuMap::hasData).toList();
    for (Node node : mapped.subList(0, Math.min(mapped.size(), MOST_MAPS))) {
      PuMap.print(node, mostRows, out);
    }
    if (mapped.size() > MOST_MAPS) {
      out.add(Style.FAINT, "The HTML page has the maps of all " + mapped.size() + " nodes.");
    }
    if (!run.regions().isEmpty()) {
      regions(run.regions(), mostRows, out);
    }
  }

  private static void nodes(List<Node> nodes, int mostRows, Lines out) {
    out.heading("Nodes" + partOf(nodes.size(), mostRows, "first"));
    var table = new TextTable<>(nodes.stream().limit(mostRows).toList());
    table.words("Node", Node::name);
    table.numbers("Threads", node -> Formats.number(node.metrics().threads()));
    for (MetricColumn<Metrics> column : MetricColumn.usefulFirst(MetricColumn.METRICS)) {
      table.numbers(column.title(), node -> column.text(node.metrics()));
    }
    table.print(out);
  }

  private static void regions(List<Region> regions, int mostRows, Lines out) {
    out.heading("OpenMP regions" + partOf(regions.size(), mostRows, "longest"));
    var table =
        new TextTable<>(
            regions.stream()
                .sorted(Comparator.comparingDouble(region -> -orZero(region.wallSeconds())))
                .limit(mostRows)
                .toList());
    table.words("Region", RunText::regionName);
    for (MetricColumn<Region> column : MetricColumn.REGIONS) {
      table.numbers(column.title(), column::text);
    }
    table.print(out);
  }

  private static void notes(Run run, Lines out) {
    var notes = new ArrayList<>(run.notes());
    notes.removeAll(Verdict.reasons(run));
    if (!notes.isEmpty()) {
      out.gap();
    }
    for (String note : notes) {
      out.paragraph(Style.PLAIN, "Note: ", note);
    }
  }

  /** The location tells regions apart, so it is the function that is shortened. */
  static String regionName(Region region) {
    String function = region.function();
    String location = region.location();
    String address = region.address();
    String file;
    if (location != null) {
      file = location.substring(location.lastIndexOf('/') + 1);
    } else if (address != null && !address.equals(function)) {
      file = address.substring(address.lastIndexOf(':') + 1);
    } else {
      return function;
    }
    return Lines.clip(function, Math.max(12, 39 - file.length())) + " " + file;
  }

  static String partOf(int count, int most, String which) {
    return count <= most ? "" : " (the " + which + " " + most + " of " + count + ")";
  }

  private static double orZero(@Nullable Double value) {
    return Objects.requireNonNullElse(value, 0.0);
  }
}
