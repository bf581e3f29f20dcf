package io.pinwatch.cli;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.report.csv.RunCsv;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.Reports;
import io.pinwatch.report.text.RunText;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = {
      "Prints the report of saved runs or of MAQAO results.",
      "Several runs are compared. The ranks of one run are joined."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch report run.json",
      "  pinwatch report before.json after.json",
      "  pinwatch report --format html rank-*.json > run.html",
      "  ssh cluster cat run.json | pinwatch report -"
    })
final class ReportCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    HTML,
    CSV
  }

  @Mixin private ReportPaths paths = new ReportPaths();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, html or csv.")
  private Format format = Format.TEXT;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description =
          "The table to print as CSV: threads (the default), pus, regions, findings or runs.")
  private RunCsv.@Nullable Table table;

  @Override
  public Integer call() throws IOException {
    if (table != null && format != Format.CSV) {
      throw new UsageException("--table goes with --format csv");
    }
    List<Run> runs =
        format == Format.JSON
            ? Reports.read(paths.get(), Pinwatch.thresholds())
            : Reports.readLabelled(paths.get(), Pinwatch.thresholds());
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
