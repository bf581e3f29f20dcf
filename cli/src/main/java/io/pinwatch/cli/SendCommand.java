package io.pinwatch.cli;

import io.pinwatch.report.Formats;
import io.pinwatch.report.read.Upload;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "send",
    description = {
      "Uploads saved runs or MAQAO results to a server.",
      "It prints the address of each job's page."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch send --server https://pinwatch.example.org run.json",
      "  ssh cluster cat run.json | pinwatch send -"
    })
final class SendCommand implements Callable<Integer> {
  @Mixin private ReportPaths paths = new ReportPaths();

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws InterruptedException {
    var client = new ReportClient(server.client());
    // Everything is read first, so that one bad file sends nothing.
    for (Upload upload : Upload.of(paths.get(), Pinwatch.thresholds())) {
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
