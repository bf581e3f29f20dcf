package io.pinwatch.cli;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.local.Invocation;
import io.pinwatch.collector.local.LocalMonitor;
import io.pinwatch.collector.local.Signals;
import io.pinwatch.collector.local.Terminal;
import io.pinwatch.collector.sampling.Scope;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.Formats;
import io.pinwatch.report.text.RunText;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "watch",
    description =
        "Shows a running job, or a process and its descendants, live, until it ends or Ctrl-C.")
final class WatchCommand implements Callable<Integer> {
  private static final long PERIOD = Duration.ofSeconds(1).toNanos();
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?)(ms|s|m|h)?");
  private static final Map<String, Double> UNIT_NANOS =
      Map.of("ms", 1e6, "s", 1e9, "m", 60e9, "h", 3600e9);
  private static final String ENTER_FULL_SCREEN = "\033[?1049h\033[?25l";
  private static final String LEAVE_FULL_SCREEN = "\033[?25h\033[?1049l";

  @Option(names = "--pid", paramLabel = "PID", description = "The process to watch.")
  private @Nullable Integer pid;

  @Option(
      names = "--job",
      paramLabel = "ID",
      description = "The job whose processes on this node to watch, such as 4711 or 4711_3.")
  private @Nullable String job;

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "Stops after this long, such as 10s or 5m.")
  private @Nullable String duration;

  @Mixin private SaveOptions saving = new SaveOptions();

  @Override
  public Integer call() throws InterruptedException {
    long nanos = nanos();
    saving.check();
    Host host = Host.local();
    Scope scope = scope();
    Thresholds limits = Pinwatch.thresholds();
    try (var monitor =
        UsageException.unless(
            () ->
                new LocalMonitor(
                    host, scope, PerfSources.ofRunningJob(), limits, UnaryOperator.identity()))) {
      monitor.sample();
      if (job != null && !monitor.isAlive()) {
        throw new UsageException(
            Formats.visible("job " + job + " has no process on this node that this user may see"));
      }
      // Read first, since the process may be gone in the end.
      Configuration started = pid != null && saving.keepsArguments() ? commandOf(host, pid) : null;
      Run run = watch(monitor, nanos);
      if (started != null) {
        run = run.withConfiguration(started.withEnvironment(run.configuration().environment()));
      }
      List<Run> runs = List.of(saving.disclose(run));
      Screens.print(System.out, RunText.render(runs, Screens.scrolling(Terminal.OUT)));
      saving.save(runs);
    }
    return 0;
  }

  private Scope scope() {
    if (pid != null && job == null) {
      return new Scope.OneJob(pid, null);
    } else if (pid != null || job == null) {
      throw new UsageException("watch takes either --pid or --job");
    } else if (saving.keepsArguments()) {
      throw new UsageException("--keep-arguments goes with --pid, since a job has no one command");
    }
    return new Scope.NamedJob(job);
  }

  private static Configuration commandOf(Host host, int pid) {
    Path process = host.proc().resolve(Integer.toString(pid));
    try {
      return new Configuration(
          Invocation.ofProcess(process).typed(),
          null,
          Files.readSymbolicLink(process.resolve("cwd")).toString(),
          Map.of());
    } catch (IOException | UncheckedIOException e) {
      throw new UsageException("cannot read the arguments and directory of process " + pid, e);
    }
  }

  private Run watch(LocalMonitor monitor, long nanos) throws InterruptedException {
    var stop = new CountDownLatch(1);
    Signals.onStop(stop::countDown);
    String name = job == null ? "process " + pid : "job " + job;
    boolean live = Terminal.on(Terminal.OUT) != null;
    Screens.print(System.out, live ? ENTER_FULL_SCREEN : "");
    try {
      long start = System.nanoTime();
      draw(monitor, name);
      long left = nanos;
      while (monitor.isAlive()
          && left > 0
          && !stop.await(Math.min(PERIOD, left), TimeUnit.NANOSECONDS)) {
        monitor.sample();
        draw(monitor, name);
        left = nanos - (System.nanoTime() - start);
      }
    } finally {
      Screens.print(System.out, live ? LEAVE_FULL_SCREEN : "");
    }
    if (!monitor.isAlive()) {
      monitor.end();
    }
    return monitor.toRun(name);
  }

  /** Overwrites the screen line by line, which does not flicker as clearing it would. */
  private static void draw(LocalMonitor monitor, String name) {
    Terminal terminal = Terminal.on(Terminal.OUT);
    if (terminal != null) {
      String text = RunText.render(List.of(monitor.toRun(name)), Screens.live(terminal));
      Screens.print(
          System.out,
          text.lines()
              .limit(terminal.rows() - 1L)
              .collect(Collectors.joining("\033[K\n", "\033[H", "\033[K\n\033[J")));
    }
  }

  private long nanos() {
    if (duration == null) {
      return Long.MAX_VALUE;
    }
    Matcher match = DURATION.matcher(duration);
    if (!match.matches()) {
      throw new UsageException("--for takes a duration such as 10s, 5m or 1h");
    }
    return (long)
        (Double.parseDouble(match.group(1))
            * UNIT_NANOS.getOrDefault(Objects.requireNonNullElse(match.group(2), "s"), 0.0));
  }
}
