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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "watch",
    description = {
      "Shows the threads of a running job or process, live.",
      "Give either --pid or --job. Press h to see the keys, and q to quit. The report is printed at the end."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch watch --pid 12345",
      "  pinwatch watch --job 4711",
      "  pinwatch watch --job 4711 --for 30s --html job.html"
    })
final class WatchCommand implements Callable<Integer> {
  private static final long PERIOD = Duration.ofSeconds(1).toNanos();
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?)(ms|s|m|h)?");
  private static final Map<String, Double> UNIT_NANOS =
      Map.of("ms", 1e6, "s", 1e9, "m", 60e9, "h", 3600e9);

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "Watches this process and its descendants.")
  private @Nullable Integer pid;

  @Option(
      names = "--job",
      paramLabel = "ID",
      description =
          "Watches the processes that this job has on this node. An ID looks like 4711 or 4711_3.")
  private @Nullable String job;

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "Stops after this long, such as 10s or 5m.")
  private @Nullable String duration;

  @Mixin private SaveOptions saving = new SaveOptions();

  /** What keys and signals ask for. It is done between samples, on the main thread. */
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();

  private boolean stopped;

  @Override
  public Integer call() throws InterruptedException, IOException {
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

  private Run watch(LocalMonitor monitor, long nanos) throws InterruptedException, IOException {
    Runnable stop = () -> stopped = true;
    Signals.onStop(() -> events.add(stop));
    String name = job == null ? "process " + pid : "job " + job;
    try (WatchDisplay display = WatchDisplay.open(events::add, stop)) {
      long start = System.nanoTime();
      for (long left = nanos;
          monitor.isAlive() && left > 0;
          left = nanos - (System.nanoTime() - start)) {
        if (display != null) {
          display.show(monitor.toRun(name));
        }
        handleEvents(Math.min(PERIOD, left));
        if (stopped) {
          break;
        }
        monitor.sample();
      }
    }
    if (!monitor.isAlive()) {
      monitor.end();
    }
    return monitor.toRun(name);
  }

  private void handleEvents(long nanos) throws InterruptedException {
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0 && !stopped; left = end - System.nanoTime()) {
      Runnable event = events.poll(left, TimeUnit.NANOSECONDS);
      if (event != null) {
        event.run();
      }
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
