package io.pinwatch.cli;

import io.pinwatch.report.Formats;
import io.pinwatch.report.read.Upload;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = "Uploads saved runs and MAQAO reports, and prints each job's page.")
final class SendCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A saved run, a MAQAO page or table, or a result directory.")
  private List<Path> paths = List.of();

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws InterruptedException {
    var client = new ReportClient(server.client());
    // Everything is read first, so that one bad file sends nothing.
    for (Upload upload : Upload.of(paths, Pinwatch.thresholds())) {
      try {
        client.send(upload).forEach(System.out::println);
      } catch (ServerException e) {
        throw new ServerException(upload.name() + " was not sent: " + e.getMessage(), e);
      } catch (UsageException e) {
        throw new UsageException(Formats.visible(upload.name() + ": " + e.getMessage()), e);
      }
    }
    return 0;
  }
}
