package io.pinwatch.cli;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.history.Dimension;
import io.pinwatch.history.WasteReport;
import io.pinwatch.report.csv.HistoryCsv;
import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.report.text.HistoryText;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "waste",
    description = "Prints totals of granted, used and wasted core time, with the most waste first.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch waste --by account",
      "  pinwatch waste --by cause --since 30d --format csv"
    })
final class WasteCommand implements Callable<Integer> {
  @Option(
      names = "--by",
      paramLabel = "KEY",
      description = "user (the default), account, namespace, program, node or cause.")
  private Dimension by = Dimension.USER;

  @Mixin private SinceOption since = new SinceOption();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or csv.")
  private TableFormat format = TableFormat.TEXT;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    WasteReport report = new HistoryClient(server.client()).waste(by.id(), since.value);
    switch (format) {
      case TEXT ->
          Screens.print(System.out, HistoryText.waste(report, Screens.scrolling(Terminal.OUT)));
      case JSON -> JsonWriter.write(report, System.out);
      case CSV -> HistoryCsv.waste(report, Screens.writerTo(System.out));
    }
    return System.out.checkError() ? 1 : 0;
  }
}
