package io.pinwatch.system;

import io.pinwatch.service.Urls;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A ready {@code pinwatch up} that watches one shell, in which a test starts its jobs.
 *
 * <pre>{@code
 * try (var up = new Up(folder)) {
 *   up.startWorkload("solver", "STACKED", 20);
 *   Run run = up.site().awaitJob("solver", job -> !job.findings().isEmpty());
 * }
 * }</pre>
 */
public final class RunningUp implements AutoCloseable {
  public static final String TOKEN = "test-token-0123456789";

  private final Path folder;
  private final Map<String, String> environment;
  private final List<String> options;
  private final HttpEndpoint site = HttpEndpoint.onFreePort(TOKEN);
  private final Program shell;
  private Program server;

  /** Keeps its data in the folder. */
  public RunningUp(Path folder, String... options) {
    this(folder, Map.of(), options);
  }

  public RunningUp(Path folder, Map<String, String> environment, String... options) {
    this.folder = folder;
    this.environment = new HashMap<>(environment);
    this.environment.put("PINWATCH_TOKEN", TOKEN);
    this.options = List.of(options);
    this.shell = Program.start(folder, Map.of(), List.of("sh"));
    try {
      start();
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  /** Starts it again, on the same data and port, after {@link #server} was stopped or killed. */
  public void start() {
    String pid = Long.toString(shell.process().pid());
    Stream<String> own =
        Stream.of("up", "--port", "" + site.port(), "--data", "data", "--pid", pid);
    server =
        Program.pinwatch(
            folder, environment, Stream.concat(own, options.stream()).toArray(String[]::new));
    site.awaitReady(server);
  }

  public HttpEndpoint site() {
    return site;
  }

  public Program server() {
    return server;
  }

  /** Opening it logs a browser in. */
  public String loginLink() {
    return Urls.toLogIn(site.url(), TOKEN);
  }

  /** Runs a command in the background, as the job of that name. */
  public void startJob(String name, String... command) {
    tell("PINWATCH_JOB=%s %s &".formatted(quote(name), quote(command)));
  }

  /** Runs one of the demo's workloads on two PUs: STACKED, HOPPING, UNEVEN or PINNED. */
  public void startWorkload(String name, String workload, int seconds) {
    List<Integer> pus = Cores.two();
    String command =
        quote(
            Program.JAVA,
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            Program.CHECKOUT.resolve("standalone/target/classes").toString(),
            "io.pinwatch.standalone.demo.DemoWorkload",
            workload,
            pus.get(0).toString(),
            pus.get(1).toString());
    tell("(export PINWATCH_JOB=%s; sleep %s | %s) &".formatted(quote(name), seconds, command));
  }

  private void tell(String line) {
    new PrintStream(shell.process().getOutputStream(), true, StandardCharsets.UTF_8).println(line);
  }

  private static String quote(String... words) {
    return Stream.of(words)
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  @Override
  public void close() {
    shell.close();
    if (server != null) {
      server.close();
    }
  }
}
