package io.pinwatch.cli;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.report.csv.RunCsv;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.Reports;
import io.pinwatch.report.text.RunText;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Renders saved runs and MAQAO reports on standard output.")
final class ReportCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    HTML,
    CSV
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A saved run, a MAQAO page or table, or a result directory.")
  private List<Path> paths = List.of();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, html or csv.")
  private Format format = Format.TEXT;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "What CSV's rows are: threads (the default), pus, regions, findings or runs.")
  private RunCsv.@Nullable Table table;

  @Override
  public Integer call() throws IOException {
    if (table != null && format != Format.CSV) {
      throw new UsageException("--table goes with --format csv");
    }
    List<Run> runs =
        format == Format.JSON
            ? Reports.read(paths, Pinwatch.thresholds())
            : Reports.readLabelled(paths, Pinwatch.thresholds());
    var out = Screens.writerTo(System.out);
    switch (format) {
      case TEXT -> out.write(RunText.render(runs, Screens.scrolling(Terminal.OUT)));
      case JSON -> RunJson.write(runs, System.out);
      case HTML -> RunPage.write(runs, System.out);
      case CSV -> RunCsv.write(runs, table == null ? RunCsv.Table.bestFor(runs) : table, out);
    }
    out.flush();
    // System.out swallows errors, and a full disk must not pass for success.
    return System.out.checkError() ? 1 : 0;
  }
}
