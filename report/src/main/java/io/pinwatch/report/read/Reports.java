package io.pinwatch.report.read;

import io.pinwatch.findings.Diagnosis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.report.read.maqao.MaqaoReport;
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
    ReadBudget.checkRuns(name, runs.size());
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

  private void add(Input input) {
    if (input.isZip()) {
      finish();
      diagnose(ResultDirectory.read(input));
    } else if (input.isJson()) {
      addSaved(input);
    } else {
      finishSaved();
      if (!pages.add(input, input.stem())) {
        throw MaqaoReport.noTable(input);
      }
    }
  }

  private void addSaved(Input input) {
    finishPages();
    input.budget.admit(input);
    List<Run> document = RunJson.read(input.name, input.bytes());
    for (Run run : document) {
      long processes = run.nodes().stream().mapToLong(node -> node.processes().size()).sum();
      input.budget.takeNodes(input.name, run.nodes().size());
      input.budget.takeRows(input.name, processes + run.threads().count() + run.regions().size());
    }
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
    runs.addAll(Ranks.join(saved, Thresholds.DEFAULTS));
    saved.clear();
  }

  private void diagnose(List<Run> unmeasured) {
    unmeasured.forEach(run -> runs.add(Diagnosis.ofReport(run, Thresholds.DEFAULTS)));
  }
}
