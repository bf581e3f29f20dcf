package io.pinwatch.report;

import io.pinwatch.findings.Diagnosis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.maqao.MaqaoReport;
import io.pinwatch.run.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads saved runs and MAQAO reports into measured and diagnosed runs. What a file is, its content
 * tells. Bad input throws {@link ReportException}.
 */
public final class Reports {
  /** The largest upload. */
  public static final int MAX_BYTES = 64 << 20;

  /** In an upload or a MAQAO report. */
  public static final int MAX_RUNS = 1000;

  private final List<Run> runs = new ArrayList<>();

  // Files of one sort that follow each other may be parts of one run, and are gathered here.
  private MaqaoReport pages = new MaqaoReport();
  private final List<Run> saved = new ArrayList<>();

  private Reports() {}

  /**
   * Reads an upload.
   *
   * @param name for messages, and for a run that has no name of its own
   */
  public static List<Run> read(String name, byte[] content) {
    var reports = new Reports();
    reports.add(new Input(name, content, ReadBudget.ofUpload()));
    List<Run> runs = reports.result(name);
    if (runs.size() > MAX_RUNS) {
      throw tooManyRuns(name);
    }
    return runs;
  }

  /** Reads files and result directories, and joins the pages, or the ranks, of one run. */
  public static List<Run> read(List<Path> paths) {
    var reports = new Reports();
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        reports.finish();
        reports.diagnose(ResultDirectory.read(path));
      } else {
        reports.add(Input.of(path));
      }
    }
    return reports.result(paths.getFirst().toString());
  }

  public static ReportException tooManyRuns(String file) {
    return ReportException.beyondLimit(file, "a report may hold at most " + MAX_RUNS + " runs");
  }

  static ReportException foreign(Input input) {
    return new ReportException(
        input.name,
        1,
        "this is no saved run, and has no MAQAO table with its header row (Software Topology, PU-centered, thread-centered or OpenMP regions)");
  }

  private void add(Input input) {
    if (input.isZip()) {
      finish();
      diagnose(ResultDirectory.read(input));
    } else if (input.isJson()) {
      addSaved(input);
    } else {
      finishSaved();
      if (!pages.add(input, input.stem())) {
        throw foreign(input);
      }
    }
  }

  private void addSaved(Input input) {
    finishPages();
    List<Run> document = input.savedRuns();
    if (document.isEmpty()) {
      throw new ReportException(input.name, 1, "this JSON document holds no runs");
    }
    if (document.size() == 1) {
      saved.addAll(document);
    } else {
      finishSaved();
      runs.addAll(document);
    }
  }

  private List<Run> result(String name) {
    finish();
    if (runs.isEmpty()) {
      throw new ReportException(name, 1, "no rows follow this header");
    }
    return runs;
  }

  private void finish() {
    finishPages();
    finishSaved();
  }

  private void finishPages() {
    diagnose(pages.runs());
    pages = new MaqaoReport();
  }

  private void finishSaved() {
    runs.addAll(Ranks.join(saved));
    saved.clear();
  }

  private void diagnose(List<Run> unmeasured) {
    unmeasured.forEach(run -> runs.add(Diagnosis.ofReport(run, Thresholds.DEFAULTS)));
  }
}
