package io.pinwatch.cli;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.report.csv.HistoryCsv;
import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.report.text.HistoryText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    description = "Lists the jobs that a server has seen.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch jobs --user ada",
      "  pinwatch jobs --account physics --since 30d --format csv"
    })
final class JobsCommand implements Callable<Integer> {
  private static final int USUAL_TEXT_ROWS = 100;
  private static final int MOST_ROWS = 100_000;

  @Option(names = "--user", paramLabel = "USER", description = "Only this user's jobs.")
  private String user = "";

  @Option(names = "--account", paramLabel = "ACCOUNT", description = "Only this account's jobs.")
  private String account = "";

  @Mixin private SinceOption since = new SinceOption();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or csv.")
  private TableFormat format = TableFormat.TEXT;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most jobs to list. The default is 100 for text, and otherwise 100000.")
  private @Nullable Integer limit;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    int most =
        Objects.requireNonNullElse(limit, format == TableFormat.TEXT ? USUAL_TEXT_ROWS : MOST_ROWS);
    if (most < 1 || most > MOST_ROWS) {
      throw new UsageException("--limit takes a number from 1 to " + MOST_ROWS);
    }
    var jobs = new ArrayList<ListedJob>();
    JobPage last =
        new HistoryClient(server.client())
            .eachJob(
                Map.of("user", user, "account", account, "since", since.value), most, jobs::add);
    switch (format) {
      case TEXT ->
          Screens.print(System.out, HistoryText.jobs(jobs, Screens.scrolling(Terminal.OUT)));
      case JSON ->
          JsonWriter.write(
              new JobPage(jobs, last.total(), last.more(), 0, most, last.catchingUp()), System.out);
      case CSV -> HistoryCsv.jobs(jobs, Screens.writerTo(System.out));
    }
    if (last.total() > most) {
      Screens.tell(
          "these are the first "
              + jobs.size()
              + " of "
              + (last.more() ? "over " : "")
              + last.total()
              + " jobs; see --limit and --since");
    }
    return System.out.checkError() ? 1 : 0;
  }
}
