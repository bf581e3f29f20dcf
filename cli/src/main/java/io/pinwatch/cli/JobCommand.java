package io.pinwatch.cli;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.report.Formats;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.text.BriefText;
import io.pinwatch.report.text.DigestText;
import io.pinwatch.report.text.RunText;
import io.pinwatch.run.Addresses;
import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "job",
    description = "Prints the report of a job that a server has seen.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch job 4711",
      "  pinwatch job 4711_3 --format html > job.html",
      "  pinwatch job '4711_*'"
    })
final class JobCommand implements Callable<Integer> {
  private static final String WHOLE_ARRAY = "_*";
  private static final Duration POLL = Duration.ofSeconds(2);

  enum JobFormat {
    TEXT,
    JSON,
    HTML,
    BRIEF
  }

  @Parameters(
      paramLabel = "ID",
      description =
          "As the scheduler prints it: 4711, 4711_3, or 4711_* for a summary of an array.")
  private String id = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, html, or brief for a few lines.")
  private JobFormat format = JobFormat.TEXT;

  @Option(
      names = "--user",
      paramLabel = "USER",
      description = "Prints the job only if it is this user's.")
  private String user = "";

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "First waits at most this long for a running job to end.")
  private int waitSeconds;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (id.isBlank() || id.matches("\\.+")) {
      throw new UsageException("ID must be a job's id, such as 4711 or 4711_3");
    }
    if (waitSeconds < 0) {
      throw new UsageException("--wait takes a number of seconds, from 0");
    }
    Instant deadline = Instant.now().plusSeconds(waitSeconds);
    var history = new HistoryClient(server.client());
    if (id.endsWith(WHOLE_ARRAY)) {
      printArray(history, id.substring(0, id.length() - WHOLE_ARRAY.length()), deadline);
    } else {
      printJob(history, deadline);
    }
    return System.out.checkError() ? 1 : 0;
  }

  /** Returns false at once if the deadline has passed. */
  private static boolean pauseBefore(Instant deadline) throws InterruptedException {
    if (!Instant.now().isBefore(deadline)) {
      return false;
    }
    Thread.sleep(POLL);
    return true;
  }

  private void printJob(HistoryClient history, Instant deadline)
      throws IOException, InterruptedException {
    Run run;
    do {
      run =
          history
              .job(id)
              .filter(found -> isWanted(jobOf(found)))
              .orElseThrow(() -> notFound(history));
    } while (jobOf(run).isRunning() && pauseBefore(deadline));
    switch (format) {
      case TEXT ->
          Screens.print(System.out, RunText.render(List.of(run), Screens.scrolling(Terminal.OUT)));
      case JSON -> RunJson.write(List.of(run), System.out);
      case HTML -> RunPage.write(List.of(run), System.out);
      case BRIEF ->
          Screens.print(
              System.out,
              BriefText.render(run, history.site() + Addresses.ofJob(jobOf(run).permanentId())));
    }
  }

  private void printArray(HistoryClient history, String array, Instant deadline)
      throws InterruptedException {
    if (format == JobFormat.JSON || format == JobFormat.HTML) {
      throw new UsageException(
          "a whole array has only the formats text and brief; name one element, such as 4711_3");
    }
    DigestText digest;
    do {
      digest = digestOf(history, array);
    } while (digest.hasRunningJobs() && pauseBefore(deadline));
    Screens.print(System.out, digest.render("in array " + array, history.site()));
  }

  private DigestText digestOf(HistoryClient history, String array) throws InterruptedException {
    var digest = new DigestText();
    history.eachJob(
        Map.of("q", array + "_", "user", user),
        Integer.MAX_VALUE,
        row -> {
          if (array.equals(row.job().arrayId()) && !row.uploaded() && isWanted(row.job())) {
            digest.add(row);
          }
        });
    if (!digest.hasJobs()) {
      throw notFound(history);
    }
    return digest;
  }

  private boolean isWanted(Job job) {
    return user.isEmpty() || HistoryClient.isOf(user, job);
  }

  private static Job jobOf(Run run) {
    return Objects.requireNonNull(run.job());
  }

  private UsageException notFound(HistoryClient history) {
    return new UsageException(
        Formats.visible(
            history.site()
                + " has no job "
                + id
                + (user.isEmpty() ? " that you may see" : " of " + user)
                + "; it may not have started, or be too short or too old. `pinwatch jobs` lists the jobs"));
  }
}
