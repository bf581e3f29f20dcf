package io.pinwatch.report.text;

import io.pinwatch.history.ListedJob;
import io.pinwatch.report.Formats;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Addresses;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Many jobs in one short text. One cause in one program is one entry, however many jobs and array
 * elements had it. Findings that are only {@code info} get no entry.
 */
public final class DigestText {
  private static final int MOST_ENTRIES = 5;
  private static final int MOST_ARRAYS = 3;

  private record Fault(String program, Cause cause) {}

  private static final class DigestEntry {
    final Set<String> arrays = new TreeSet<>();
    int jobs;
    double wasted;
    ListedJob worstJob;
    Finding worst;

    DigestEntry(ListedJob job, Finding finding) {
      worstJob = job;
      worst = finding;
    }

    void add(ListedJob job, Finding finding) {
      wasted += finding.wasteOrZero();
      if (job.job().arrayId() != null) {
        arrays.add(job.job().arrayId());
      }
      if (finding.wasteOrZero() > worst.wasteOrZero()) {
        worstJob = job;
        worst = finding;
      }
    }
  }

  private final Map<Fault, DigestEntry> entries = new LinkedHashMap<>();
  private int jobs;
  private int jobsWithWarnings;
  private boolean running;

  public void add(ListedJob job) {
    String program = Objects.requireNonNullElse(job.program(), "");
    // A job may have had one cause more than once.
    var counted = new HashSet<DigestEntry>();
    for (Finding finding : job.findings()) {
      if (finding.severity() != Severity.INFO) {
        DigestEntry entry =
            entries.computeIfAbsent(
                new Fault(program, finding.cause()), _ -> new DigestEntry(job, finding));
        entry.add(job, finding);
        counted.add(entry);
      }
    }
    counted.forEach(entry -> entry.jobs++);
    jobs++;
    running |= job.job().isRunning();
    jobsWithWarnings += counted.isEmpty() ? 0 : 1;
  }

  public boolean hasJobs() {
    return jobs > 0;
  }

  public boolean hasRunningJobs() {
    return running;
  }

  public boolean hasEntries() {
    return !entries.isEmpty();
  }

  /**
   * The digest of the jobs that were added.
   *
   * @param which says which jobs these are, such as "in array 4711"
   * @param site the server's address
   */
  public String render(String which, String site) {
    var out = new Lines(BriefText.MAIL);
    String warned = jobsWithWarnings == 0 ? "None" : Integer.toString(jobsWithWarnings);
    out.paragraph(
        Style.PLAIN,
        "Pinwatch: ",
        count(jobs) + " " + which + ". " + warned + " had a warning or worse.");
    List<DigestEntry> worstFirst =
        entries.values().stream()
            .sorted(
                Comparator.<DigestEntry>comparingDouble(entry -> entry.wasted)
                    .thenComparingInt(entry -> entry.jobs)
                    .reversed())
            .toList();
    for (DigestEntry entry : worstFirst.subList(0, Math.min(MOST_ENTRIES, worstFirst.size()))) {
      out.gap();
      out.paragraph(Style.PLAIN, "", headline(entry));
      BriefText.explain(entry.worst, out);
      out.paragraph(
          Style.PLAIN, "  Worst job: ", site + Addresses.ofJob(entry.worstJob.job().permanentId()));
    }
    if (worstFirst.size() > MOST_ENTRIES) {
      out.gap();
      out.paragraph(
          Style.PLAIN,
          "",
          "These are the worst "
              + MOST_ENTRIES
              + " of "
              + worstFirst.size()
              + " faults. See all jobs at "
              + site
              + "/");
    }
    return out.toString();
  }

  private static String headline(DigestEntry entry) {
    Finding worst = entry.worst;
    var line =
        new StringBuilder(
            worst.kind().id() + " (" + worst.cause().id() + ") in " + count(entry.jobs));
    if (entry.worstJob.program() != null) {
      line.append(" of ").append(entry.worstJob.program());
    }
    if (entry.arrays.size() > MOST_ARRAYS) {
      line.append(", with ").append(entry.arrays.size()).append(" arrays");
    } else if (!entry.arrays.isEmpty()) {
      line.append(entry.arrays.size() == 1 ? ", with array " : ", with arrays ")
          .append(String.join(", ", entry.arrays));
    }
    if (entry.wasted > 0) {
      line.append(": ").append(Formats.coreTime(entry.wasted)).append(" wasted");
    }
    return line.toString();
  }

  private static String count(int jobs) {
    return jobs + (jobs == 1 ? " job" : " jobs");
  }
}
