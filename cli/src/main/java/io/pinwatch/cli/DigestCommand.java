package io.pinwatch.cli;

import io.pinwatch.history.WasteRow;
import io.pinwatch.report.Formats;
import io.pinwatch.report.text.DigestText;
import io.pinwatch.run.Addresses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "digest",
    description =
        "Sums up each user's faults as text for a mail. A user whose jobs had no warning gets none.",
    footerHeading = "%nExamples:%n",
    footer = {"  pinwatch digest --user ada", "  pinwatch digest --folder digests"})
final class DigestCommand implements Callable<Integer> {
  @Option(names = "--user", paramLabel = "USER", description = "Only this user's digest.")
  private @Nullable String user;

  @Mixin private SinceOption since = new SinceOption();

  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description = "Writes each digest to the file USER.txt in this folder, and prints nothing.")
  private @Nullable Path folder;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws InterruptedException {
    if (folder != null && !Files.isDirectory(folder)) {
      throw new UsageException(Formats.visible("--folder: " + folder + " is not a folder"));
    }
    var history = new HistoryClient(server.client());
    List<String> users =
        user != null
            ? List.of(user)
            : history.waste("user", since.value).rows().stream()
                .map(WasteRow::key)
                .filter(Objects::nonNull)
                .toList();
    String span = since.value.matches("\\d+[a-z]") ? " in the last " : " since ";
    String gap = "";
    for (String name : users) {
      DigestText digest = digestOf(name, history);
      if (!digest.hasEntries()) {
        continue;
      }
      String text = digest.render("of " + name + span + since.value, history.site());
      if (folder == null) {
        Screens.print(System.out, gap + text);
        gap = "\n";
      } else {
        save(folder.resolve(Addresses.encoded(name).replace("%40", "@") + ".txt"), text);
      }
    }
    return System.out.checkError() ? 1 : 0;
  }

  private DigestText digestOf(String name, HistoryClient history) throws InterruptedException {
    var digest = new DigestText();
    history.eachJob(
        Map.of("user", name, "since", since.value),
        Integer.MAX_VALUE,
        row -> {
          if (!row.uploaded() && HistoryClient.isOf(name, row.job())) {
            digest.add(row);
          }
        });
    return digest;
  }

  private static void save(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UsageException(Formats.visible("cannot write " + file), e);
    }
  }
}
