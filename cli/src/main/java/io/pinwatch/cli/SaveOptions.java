package io.pinwatch.cli;

import io.pinwatch.collector.jobs.Variables;
import io.pinwatch.collector.local.Terminal;
import io.pinwatch.report.Formats;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.text.RunText;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that save runs to files. */
final class SaveOptions {
  private interface Format {
    void write(List<Run> runs, OutputStream out) throws IOException;
  }

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description =
          "Saves the run, for `pinwatch report` and `pinwatch send`. %%r in the name is replaced by the MPI rank.")
  private @Nullable String json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Saves the report as a web page in one file.")
  private @Nullable String html;

  @Option(
      names = "--keep-arguments",
      description =
          "Keeps the command's arguments and directory in the report, its files and their uploads.")
  private boolean keepArguments;

  boolean keepsArguments() {
    return keepArguments;
  }

  /** The run as it may be shown and saved. */
  Run disclose(Run run) {
    return keepArguments
        ? run.withConfiguration(run.configuration().withArgumentsKept(true))
        : run.withoutArguments();
  }

  /** Prints and saves the runs of a command, whose exit status no failure here may replace. */
  void reportOnCommand(List<Run> runs) {
    List<Run> disclosed = runs.stream().map(this::disclose).toList();
    try {
      Screens.print(System.err, "\n" + RunText.render(disclosed, Screens.scrolling(Terminal.ERR)));
      save(disclosed);
    } catch (UsageException e) {
      Screens.tell(String.valueOf(e.getMessage()));
    } catch (RuntimeException | Error e) {
      Screens.tell("the report failed (" + e + ")");
    }
  }

  /** Refuses now, and not after a run of hours. */
  void check() {
    for (String name : Stream.of(json, html).filter(Objects::nonNull).toList()) {
      Path file = path(name).toAbsolutePath();
      Path folder = file.getParent();
      if (folder == null
          || Files.isDirectory(file)
          || !Files.isDirectory(folder)
          || !Files.isWritable(Files.exists(file) ? file : folder)) {
        throw new UsageException("cannot write " + Formats.visible(name));
      }
    }
  }

  void save(List<Run> runs) {
    if (json != null) {
      save(runs, json, RunJson::write);
    }
    if (html != null) {
      save(runs, html, RunPage::write);
    }
  }

  private static void save(List<Run> runs, String name, Format format) {
    try (OutputStream out = Files.newOutputStream(path(name))) {
      format.write(runs, out);
    } catch (IOException e) {
      throw new UsageException(Formats.visible("cannot write " + name + ": " + e.getMessage()), e);
    }
  }

  private static Path path(String name) {
    return UsageException.unless(
        () ->
            Path.of(
                name.replace(
                    "%r",
                    Objects.requireNonNullElse(Variables.rank(System.getenv()), 0).toString())));
  }
}
