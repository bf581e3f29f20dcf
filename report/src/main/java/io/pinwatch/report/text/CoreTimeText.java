package io.pinwatch.report.text;

import io.pinwatch.report.CoreTimePart;
import io.pinwatch.report.CoreTimeSummary;
import io.pinwatch.report.Formats;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.CoreTime;
import java.util.ArrayList;

/** Where the core time went, as bars of characters that need no colour. */
final class CoreTimeText {
  private static final int WIDEST_BAR = 72;
  private static final int RANK_BAR = 20;

  private CoreTimeText() {}

  static void print(CoreTimeSummary summary, Lines out) {
    out.gap();
    out.paragraph(Style.BOLD, "", "Core time: " + summary.whole());
    out.add(Style.PLAIN, bar(summary.total(), Math.min(out.width(), WIDEST_BAR)));
    legend("", summary.total(), out);
    CoreTime now = summary.now();
    if (now != null) {
      legend("Now: ", now, out);
    }
    if (!summary.balance().isEmpty()) {
      out.paragraph(Style.PLAIN, "", summary.balance());
    }
  }

  /** Only the parts: of the last seconds while the job runs, and else of the whole run. */
  static void printLatest(CoreTimeSummary summary, Lines out) {
    CoreTime now = summary.now();
    legend(
        now == null ? "Core time: " : "Core time now: ", now == null ? summary.total() : now, out);
  }

  static void printRanks(CoreTimeSummary summary, Lines out) {
    if (summary.ranks().isEmpty()) {
      return;
    }
    out.heading(summary.ranksTitle());
    var table = new TextTable<>(summary.ranks());
    table.words("Rank", rank -> Integer.toString(rank.number()));
    table.words("Core time", rank -> bar(rank.time(), RANK_BAR));
    for (CoreTimePart part : CoreTimePart.values()) {
      table.numbers(
          part.title,
          rank ->
              CoreTimePart.in(rank.time()).contains(part)
                  ? Formats.percent(part.share(rank.time()))
                  : "");
    }
    table.print(out);
  }

  static String bar(CoreTime time, int width) {
    var bar = new StringBuilder();
    double filled = 0;
    for (CoreTimePart part : CoreTimePart.in(time)) {
      filled += part.share(time);
      bar.repeat(
          symbol(part), Math.clamp(Math.round(filled * width), bar.length(), width) - bar.length());
    }
    return bar.toString();
  }

  private static void legend(String lead, CoreTime time, Lines out) {
    var entries = new ArrayList<String>();
    for (CoreTimePart part : CoreTimePart.in(time)) {
      entries.add(symbol(part) + " " + part.title + " " + Formats.percent(part.share(time)) + " ");
    }
    out.wrap(Style.PLAIN, lead, entries);
  }

  private static char symbol(CoreTimePart part) {
    return switch (part) {
      case USEFUL -> '█';
      case MPI -> 'M';
      case SPINNING -> 'S';
      case GARBAGE_COLLECTION -> 'G';
      case UNSPLIT -> '▒';
      case QUEUEING -> 'Q';
      case IDLE -> '·';
    };
  }
}
