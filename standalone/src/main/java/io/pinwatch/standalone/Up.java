package io.pinwatch.standalone;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.Formats;
import io.pinwatch.service.Urls;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pinwatch up}: reads and checks the options. */
@QuarkusMain
@Command(
    name = "pinwatch up",
    sortOptions = false,
    description = {
      "Runs the whole system on this machine: Kafka, the services and a collector.",
      "It watches your own processes, and listens on the loopback address only.",
      "PINWATCH_TOKEN sets the token; without it, one is made in the data folder."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  pinwatch up --demo", "  pinwatch up --port 9090"})
public final class Up implements Callable<Integer> {
  @Option(names = "--demo", description = "Start well and badly placed workloads, and watch those.")
  boolean demo;

  @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int port = 8080;

  @Option(names = "--data", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  Path data = DataFolder.usual();

  @Option(names = "--pid", paramLabel = "PID", description = "Watch only it and its descendants.")
  @Nullable Integer pid;

  @Option(
      names = "--alertmanager",
      paramLabel = "URL",
      description = "Send alerts here; repeatable.")
  List<String> alertmanagers = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String... args) {
    System.exit(
        new CommandLine(new Up())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((e, _) -> refuse(e.getMessage() + "; see up --help"))
            .setExecutionExceptionHandler(
                (e, _, _) -> refuse(e instanceof StartupException ? e.getMessage() : e.toString()))
            .execute(args));
  }

  static int refuse(@Nullable String reason) {
    System.err.println("pinwatch: " + Formats.visible(String.valueOf(reason)));
    return CommandLine.ExitCode.USAGE;
  }

  @Override
  public Integer call() throws IOException {
    check();
    try (DataFolder folder = DataFolder.open(data)) {
      return new Supervisor(this, folder).run();
    }
  }

  private void check() {
    if (demo && pid != null) {
      throw new StartupException("--demo watches its own workloads, so it cannot go with --pid");
    }
    if (pid != null && (pid < 1 || ProcessHandle.of(pid).isEmpty())) {
      throw new StartupException("there is no process " + pid);
    }
    if (port < 1 || port > 65_535) {
      throw new StartupException("--port must be 1 to 65535");
    }
    try {
      alertmanagers.forEach(url -> Urls.checked("--alertmanager", url));
      var _ = Thresholds.from(System::getenv);
    } catch (IllegalArgumentException e) {
      throw new StartupException(String.valueOf(e.getMessage()));
    }
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
    } catch (IOException e) {
      throw new StartupException(
          "cannot listen on port %s (%s); choose another --port".formatted(port, e.getMessage()));
    }
  }
}
