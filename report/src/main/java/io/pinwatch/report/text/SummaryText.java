package io.pinwatch.report.text;

import io.pinwatch.report.CoreTimeSummary;
import io.pinwatch.report.Formats;
import io.pinwatch.report.MetricColumn;
import io.pinwatch.report.Verdict;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Neighbour;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The top of a run: what ran, its findings and its measures. */
final class SummaryText {
  static final String WHAT_A_PU_IS =
      "A PU is a hardware thread, which Linux calls a CPU. A core has one or more.";

  private static final int TITLE_WIDTH = 20;
  private static final int MEASURE_WIDTH = 32;
  private static final Set<String> LIVE =
      Set.of(
          "average_active_threads",
          "useful_load_balance",
          "load_balance",
          "wait_ratio",
          "migration_rate");

  /** Sleeping helpers count in these, and would make a healthy job look idle. */
  private static final Set<String> OF_ALL_THREADS = Set.of("activity_ratio", "affinity_stability");

  private static final List<MetricColumn<Metrics>> MEASURES =
      MetricColumn.usefulFirst(MetricColumn.METRICS);

  private SummaryText() {}

  static void print(Run run, @Nullable CoreTimeSummary coreTime, boolean explainPu, Lines out) {
    title(run, out);

    if (explainPu && (run.threads().findAny().isPresent() || !run.findings().isEmpty())) {
      out.paragraph(Style.FAINT, "", WHAT_A_PU_IS);
    }
    if (coreTime != null) {
      CoreTimeText.print(coreTime, out);
    }
    findings(run, out);
    out.gap();
    Metrics metrics = run.metrics();
    boolean hasHelpers = !Objects.equals(metrics.workers(), metrics.threads());
    measures(
        metrics,
        MEASURES.stream()
            .filter(column -> !hasHelpers || !OF_ALL_THREADS.contains(column.key()))
            .toList(),
        out);
    Metrics rolling = run.rolling();
    if (rolling != null) {
      out.heading("Now");
      measures(
          rolling, MEASURES.stream().filter(column -> LIVE.contains(column.key())).toList(), out);
    }
  }

  static void title(Run run, Lines out) {
    var facts = new ArrayList<String>();
    count(run.metrics().nodes(), "node", "nodes", facts);
    count(run.metrics().processes(), "process", "processes", facts);
    count(run.metrics().threads(), "thread", "threads", facts);
    if (run.placement() != null) {
      facts.add(run.placement().id() + " placement");
    }
    out.heading(
        Lines.clip(run.name(), out.width() / 2)
            + (facts.isEmpty() ? "" : ": " + String.join(", ", facts)));
    Configuration configuration = run.configuration();
    String command = configuration.runCommand();
    if (command != null && !command.equals(run.name())) {
      String launcher = configuration.mpiCommand();
      out.add(
          Style.FAINT,
          launcher == null || command.startsWith(launcher) ? command : launcher + " " + command);
    }
  }

  private static void count(@Nullable Integer count, String one, String many, List<String> facts) {
    if (count != null && count > 0) {
      facts.add(count + " " + (count == 1 ? one : many));
    }
  }

  /** Says what a lack of findings means. */
  static void verdict(Run run, Lines out) {
    List<String> reasons = Verdict.reasons(run);
    reasons.forEach(reason -> out.paragraph(Style.YELLOW, "", reason));
    Verdict verdict = Verdict.of(run);
    if (verdict == Verdict.HEALTHY) {
      out.add(
          Style.GREEN,
          run.notes().isEmpty() ? "No findings." : "No findings; see the notes below.");
    } else if (verdict == Verdict.UNKNOWN && reasons.isEmpty()) {
      out.paragraph(Style.YELLOW, "", Run.NO_VERDICT + "too little of the work was seen.");
    }
  }

  private static void findings(Run run, Lines out) {
    out.gap();
    verdict(run, out);
    var findings = new ArrayList<>(run.findings());
    findings.sort(Comparator.comparing(Finding::severity).reversed());
    for (Finding finding : findings) {
      out.gap();
      out.paragraph(style(finding), "", headline(finding, run.rolling() != null));
      out.paragraph(Style.PLAIN, "  ", finding.summary());
      for (Neighbour other : finding.neighbours()) {
        out.paragraph(
            Style.PLAIN,
            "  ",
            Phrases.count(other.pus(), "PU") + " taken by " + other.label() + ".");
      }
      out.paragraph(Style.BOLD, "  Fix: ", finding.fix());
    }
  }

  static String headline(Finding finding, boolean live) {
    var line = new StringBuilder(finding.severity().id().toUpperCase(Locale.ROOT));
    line.append(' ')
        .append(finding.kind().id())
        .append(" (")
        .append(finding.cause().id())
        .append(')');
    Double wasted = finding.wastedCoreSeconds();
    if (wasted != null && wasted >= 0.05) {
      line.append(": ").append(Formats.coreTime(wasted)).append(" wasted");
    }
    if (finding.expectedSpeedup() != null) {
      line.append("; expected speedup ").append(Formats.factor(finding.expectedSpeedup()));
    }
    if (live && finding.closedSeconds() != null) {
      line.append("; over since ").append(Formats.seconds(finding.closedSeconds()));
    }
    return line.toString();
  }

  static Style style(Finding finding) {
    return switch (finding.severity()) {
      case CRITICAL -> Style.RED;
      case WARNING -> Style.YELLOW;
      case INFO -> Style.BOLD;
    };
  }

  private static void measures(Metrics metrics, List<MetricColumn<Metrics>> columns, Lines out) {
    var line = new StringBuilder();
    for (MetricColumn<Metrics> column : columns) {
      String value = column.text(metrics);
      if (!value.isEmpty()) {
        if (line.length() + TITLE_WIDTH + value.length() > out.width()) {
          out.add(Style.PLAIN, line.toString());
          line.setLength(0);
        }
        int end = line.length() + MEASURE_WIDTH;
        line.append(column.title())
            .repeat(' ', TITLE_WIDTH - column.title().length())
            .append(value);
        line.repeat(' ', Math.max(1, end - line.length()));
      }
    }
    out.add(Style.PLAIN, line.toString());
  }
}
