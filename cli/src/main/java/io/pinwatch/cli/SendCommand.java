package io.pinwatch.cli;

import io.pinwatch.report.Formats;
import io.pinwatch.report.read.Upload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description =
        "Uploads saved runs and MAQAO reports, with the token in PINWATCH_TOKEN, and prints each job's page.")
final class SendCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A saved run, a MAQAO page or table, or a result directory.")
  private List<Path> paths = List.of();

  @Option(
      names = "--server",
      required = true,
      paramLabel = "URL",
      description = "Such as http://localhost:8080.")
  private String server = "";

  @Override
  public Integer call() throws InterruptedException {
    CertificateAuthorities.trustThoseIn(System.getenv());
    var client = new ReportClient(server, Token.in(System.getenv()));
    // Everything is read first, so that one bad file sends nothing.
    for (Upload upload : Upload.of(paths, Pinwatch.thresholds())) {
      try {
        client.send(upload).forEach(System.out::println);
      } catch (IOException e) {
        System.err.println(
            Formats.visible("pinwatch: " + upload.name() + " was not sent: " + e.getMessage()));
        return 1;
      }
    }
    return 0;
  }
}
