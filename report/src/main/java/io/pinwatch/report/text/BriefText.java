package io.pinwatch.report.text;

import io.pinwatch.report.Formats;
import io.pinwatch.report.Verdict;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Objects;

/**
 * A job in a few lines, for a mail or the job's output file. It names no other job, since it is
 * often fetched with a token that sees more than its reader may.
 */
public final class BriefText {
  static final Screen MAIL = new Screen(78, null, false);
  private static final int MOST_FINDINGS = 2;

  private BriefText() {}

  public static String render(Run run, String pageUrl) {
    Job job = Objects.requireNonNull(run.job());
    var out = new Lines(MAIL);
    String name = job.name() == null ? "" : " (" + Lines.clip(job.name(), 30) + ")";
    String time = Formats.seconds(run.metrics().wallSeconds());
    String state =
        switch (job.state()) {
          case RUNNING -> "has been running for " + time;
          case ENDED -> "ran for " + time;
          case LOST -> "was seen for " + time + ", and then its nodes stopped reporting";
        };
    out.paragraph(
        Style.PLAIN, "Pinwatch: ", "Job " + HistoryText.idOf(job) + name + " " + state + ".");
    SummaryText.verdict(run.withNotes(Verdict.reasons(run)), out);
    List<Finding> findings = run.findings().stream().sorted(Finding.WORST_FIRST).toList();
    for (Finding finding : findings.subList(0, Math.min(MOST_FINDINGS, findings.size()))) {
      out.paragraph(Style.PLAIN, "", SummaryText.headline(finding, job.isRunning()));
      explain(finding, out);
    }
    if (findings.size() > MOST_FINDINGS) {
      out.add(Style.PLAIN, "The full report has all " + findings.size() + " findings.");
    }
    out.paragraph(Style.PLAIN, "Report: ", pageUrl);
    return out.toString();
  }

  static void explain(Finding finding, Lines out) {
    out.paragraph(Style.PLAIN, "  ", finding.summary());
    out.paragraph(Style.PLAIN, "  Fix: ", finding.fix());
  }
}
