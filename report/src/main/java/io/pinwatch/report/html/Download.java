package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.report.csv.RunCsv;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The files that a page offers. */
public enum Download {
  PAGE("Page", "pinwatch.html"),
  JSON("JSON", "pinwatch.json"),
  THREADS("Threads CSV", "threads.csv"),
  PUS("PUs CSV", "pus.csv"),
  REGIONS("Regions CSV", "regions.csv"),
  RUNS("Runs CSV", "runs.csv");

  /** A file with more threads carries them once, as JSON, and so stays quick to open. */
  private static final int MOST_THREADS_CARRIED = 20_000;

  private final String label;
  private final String fileName;

  Download(String label, String fileName) {
    this.label = label;
    this.fileName = fileName;
  }

  public static Optional<Download> named(String fileName) {
    return Stream.of(values()).filter(file -> file.fileName.equals(fileName)).findFirst();
  }

  /** Those that would not be empty, and that the page can give. */
  static List<Download> offered(List<Run> runs, boolean served) {
    boolean byThread =
        served || threads(runs).limit(MOST_THREADS_CARRIED + 1).count() <= MOST_THREADS_CARRIED;
    return Stream.of(values())
        .filter(
            file ->
                switch (file) {
                  case PAGE -> served;
                  case JSON -> true;
                  case THREADS -> byThread && threads(runs).findAny().isPresent();
                  case PUS -> byThread && threads(runs).anyMatch(t -> !t.pus().isEmpty());
                  case REGIONS -> runs.stream().anyMatch(run -> !run.regions().isEmpty());
                  case RUNS -> true;
                })
        .toList();
  }

  public String label() {
    return label;
  }

  public String fileName() {
    return fileName;
  }

  public String mediaType() {
    return switch (this) {
      case PAGE -> "text/html; charset=utf-8";
      case JSON -> "application/json";
      case THREADS, PUS, REGIONS, RUNS -> "text/csv; charset=utf-8";
    };
  }

  public void write(List<Run> runs, OutputStream out) throws IOException {
    switch (this) {
      case PAGE -> RunPage.write(runs, out);
      case JSON -> RunJson.write(runs, out);
      case THREADS -> csv(runs, RunCsv.Table.THREADS, out);
      case PUS -> csv(runs, RunCsv.Table.PUS, out);
      case REGIONS -> csv(runs, RunCsv.Table.REGIONS, out);
      case RUNS -> csv(runs, RunCsv.Table.RUNS, out);
    }
  }

  private static void csv(List<Run> runs, RunCsv.Table table, OutputStream out) throws IOException {
    var writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    RunCsv.write(runs, table, writer);
    writer.flush();
  }

  private static Stream<ThreadRun> threads(List<Run> runs) {
    return runs.stream().flatMap(Run::threads);
  }
}
