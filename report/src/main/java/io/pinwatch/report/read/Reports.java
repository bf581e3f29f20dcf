package io.pinwatch.report.read;

import io.pinwatch.findings.Diagnosis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.RunLabels;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.report.read.maqao.MaqaoReport;
import io.pinwatch.run.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * Reads saved runs and MAQAO reports into measured and diagnosed runs. What a file is, its content
 * tells. Bad input throws {@link ReportException}.
 */
public final class Reports {
  private final List<Run> runs = new ArrayList<>();

  /** Each run's file or directory. Ranks that were joined have none. */
  private final List<String> origins = new ArrayList<>();

  // Files of one sort that follow each other may be parts of one run, and are gathered here.
  private MaqaoReport pages = new MaqaoReport();
  private final ArrayDeque<String> pageOrigins = new ArrayDeque<>();
  private final List<Run> saved = new ArrayList<>();
  private final IdentityHashMap<Run, String> savedOrigins = new IdentityHashMap<>();

  private final Thresholds thresholds;

  private Reports(Thresholds thresholds) {
    this.thresholds = thresholds;
  }

  /**
   * Reads an upload of one file, with the default thresholds.
   *
   * @param name for messages, and for a run that has no name of its own
   */
  public static List<Run> read(String name, byte[] content) {
    return readUpload(
        List.of(new Input(name, content, ReadBudget.ofUpload())), Thresholds.DEFAULTS);
  }

  /** Reads the files of an upload. Those named {@code FOLDER/PATH} form a result directory. */
  public static List<Run> readUpload(List<Input> files, Thresholds thresholds) {
    var reports = new Reports(thresholds);
    var folders = new LinkedHashMap<String, List<Input>>();
    for (Input file : files) {
      int slash = file.name.indexOf('/');
      if (slash > 0 && files.size() > 1) {
        folders.computeIfAbsent(file.name.substring(0, slash), _ -> new ArrayList<>()).add(file);
      } else {
        reports.add(file);
      }
    }
    folders.forEach(
        (name, inside) -> reports.addDirectory(name, ResultDirectory.read(name, name, inside)));
    List<Run> runs = reports.result(files.getFirst().name);
    ReadBudget.checkRuns(files.getFirst().name, runs.size());
    return runs;
  }

  /** Reads files and result directories, and joins the pages, or the ranks, of one run. */
  public static List<Run> read(List<Path> paths, Thresholds thresholds) {
    return read(paths, Input::of, thresholds);
  }

  static List<Run> read(List<Path> paths, Function<Path, Input> open, Thresholds thresholds) {
    return of(paths, open, thresholds).result(paths.getFirst().toString());
  }

  private static Reports of(List<Path> paths, Function<Path, Input> open, Thresholds thresholds) {
    var reports = new Reports(thresholds);
    for (Path path : paths) {
      if (!path.equals(Input.STANDARD_INPUT) && Files.isDirectory(path)) {
        reports.addDirectory(path.toString(), ResultDirectory.read(path));
      } else {
        reports.add(open.apply(path));
      }
    }
    return reports;
  }

  /**
   * Reads as {@link #read(List, Thresholds)} does, and tells runs of one name apart by their paths.
   */
  public static List<Run> readLabelled(List<Path> paths, Thresholds thresholds) {
    Reports reports = of(paths, Input::of, thresholds);
    return RunLabels.distinct(reports.result(paths.getFirst().toString()), reports.origins);
  }

  private void add(Input file) {
    Input input = file.isGzip() ? Archive.gunzip(file) : file;
    if (input.isZip() || input.isTar()) {
      addDirectory(input.name, ResultDirectory.read(input));
    } else if (input.isJson()) {
      addSaved(input);
    } else {
      finishSaved();
      if (!pages.add(input, input.stem())) {
        throw MaqaoReport.noTable(input);
      }
      while (pageOrigins.size() < pages.runCount()) {
        pageOrigins.add(input.name);
      }
    }
  }

  private void addDirectory(String name, List<Run> unmeasured) {
    finish();
    unmeasured.forEach(run -> addRun(name, Diagnosis.ofReport(run, thresholds)));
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
      savedOrigins.put(document.getFirst(), input.name);
    } else {
      finishSaved();
      document.forEach(run -> addRun(input.name, run));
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
    for (Run run : pages.runs()) {
      addRun(pageOrigins.remove(), Diagnosis.ofReport(run, thresholds));
    }
    pages = new MaqaoReport();
  }

  private void finishSaved() {
    Ranks.join(saved, thresholds).forEach(run -> addRun(savedOrigins.getOrDefault(run, ""), run));
    saved.clear();
  }

  private void addRun(String origin, Run run) {
    runs.add(run);
    origins.add(origin);
  }
}
