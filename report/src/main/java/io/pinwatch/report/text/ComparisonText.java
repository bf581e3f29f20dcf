package io.pinwatch.report.text;

import io.pinwatch.report.Comparison;
import io.pinwatch.report.CoreTimePart;
import io.pinwatch.report.Formats;
import io.pinwatch.report.RunChanges;
import io.pinwatch.report.Verdict;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Several runs side by side, and their regions. */
final class ComparisonText {
  private static final int MOST_REGIONS = 15;

  private ComparisonText() {}

  static void print(Comparison comparison, Lines out) {
    out.heading(comparison.rows().size() + " runs, each against the first");
    var table = new TextTable<>(comparison.rows());
    table.words("Run", row -> row.run().name());
    table.numbers("Threads", row -> Formats.number(row.threads()));
    Comparison.Basis basis = comparison.basis();
    if (basis != null) {
      table.numbers(basis.title(), row -> Formats.seconds(row.seconds()));
    }
    table.numbers("Speedup", row -> Formats.factor(row.speedup()));
    table.numbers("Efficiency", row -> Formats.percent(row.efficiency()));
    table.words(
        "Findings",
        row -> Verdict.of(row.run()) == Verdict.UNKNOWN ? "no verdict" : alarms(row.run()));
    table.numbers("Useful time", row -> usefulShare(row.run().metrics()));
    table.numbers(
        "Useful balance", row -> Formats.percent(row.run().metrics().usefulLoadBalance()));

    table.words("Core time", row -> bar(row.run().metrics()));
    table.numbers("CPU time balance", row -> Formats.percent(row.run().metrics().loadBalance()));
    table.words(
        "Started", row -> row.run().job() == null ? "" : Formats.time(row.run().job().startedAt()));
    if (comparison.scaling()) {
      table.print(out);
    } else {
      table.printInBlocks(out);
    }
    if (comparison.hasUnfinishedRuns()) {
      out.paragraph(Style.FAINT, "", "A job that has not ended has no speedup.");
    }
    if (!comparison.scaling()) {
      changes(comparison.rows(), out);
    }
    if (!comparison.regions().isEmpty()) {
      regions(
          "Regions: wall time", comparison, region -> Formats.seconds(region.wallSeconds()), out);
    }
    if (!comparison.regions().isEmpty() && comparison.scaling()) {
      regions(
          "Regions: efficiency",
          comparison,
          region -> Formats.percent(region.scalingEfficiency()),
          out);
    }
    Comparison.Limit limit = comparison.firstToStopScaling();
    if (limit != null) {
      Region region = limit.region();
      out.gap();
      out.paragraph(
          Style.BOLD,
          "",
          "First to stop scaling: "
              + RunText.regionName(region)
              + ", with an efficiency of "
              + Formats.percent(region.scalingEfficiency())
              + " in run "
              + limit.run().name()
              + ".");
    }
  }

  private static void changes(List<Comparison.Row> rows, Lines out) {
    for (Comparison.Row row : rows.subList(1, rows.size())) {
      Map<String, String> changes = RunChanges.between(rows.getFirst(), row);
      if (!changes.isEmpty()) {
        out.heading(row.run().name() + ", against " + rows.getFirst().run().name());
        changes.forEach((label, text) -> out.paragraph(Style.PLAIN, "  " + label + ": ", text));
      }
    }
  }

  private static String usefulShare(Metrics metrics) {
    CoreTime time = CoreTime.of(metrics);
    return time == null || metrics.usefulSeconds() == null
        ? ""
        : Formats.percent(CoreTimePart.USEFUL.share(time));
  }

  private static String bar(Metrics metrics) {
    CoreTime time = CoreTime.of(metrics);
    return time == null ? "" : CoreTimeText.bar(time, 20);
  }

  private static String alarms(Run run) {
    return run.findings().stream()
        .filter(finding -> finding.severity() != Severity.INFO)
        .map(finding -> finding.kind().id())
        .distinct()
        .collect(Collectors.joining(", "));
  }

  private static void regions(
      String title, Comparison comparison, Function<Region, String> cell, Lines out) {
    List<Comparison.RegionRow> regions = comparison.regions();
    out.heading(title + RunText.partOf(regions.size(), MOST_REGIONS, "longest"));
    var table = new TextTable<>(regions.stream().limit(MOST_REGIONS).toList());
    table.words("Region", row -> RunText.regionName(row.byRun().values().iterator().next()));
    for (int at = 0; at < comparison.rows().size(); at++) {
      int run = at;
      table.numbers(
          comparison.rows().get(at).run().name(),
          row -> row.byRun().containsKey(run) ? cell.apply(row.byRun().get(run)) : "");
    }
    table.printInBlocks(out);
  }
}
