package io.pinwatch.cli;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.local.LocalMonitor;
import io.pinwatch.collector.local.Signals;
import io.pinwatch.collector.local.Terminal;
import io.pinwatch.collector.sampling.Scope;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.text.RunText;
import io.pinwatch.run.Run;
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
    description = "Shows a running process and its descendants, live, until it ends or Ctrl-C.")
final class WatchCommand implements Callable<Integer> {
  private static final long PERIOD = Duration.ofSeconds(1).toNanos();
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?)(ms|s|m|h)?");
  private static final Map<String, Double> UNIT_NANOS =
      Map.of("ms", 1e6, "s", 1e9, "m", 60e9, "h", 3600e9);
  private static final String ENTER_FULL_SCREEN = "\033[?1049h\033[?25l";
  private static final String LEAVE_FULL_SCREEN = "\033[?25h\033[?1049l";

  @Option(
      names = "--pid",
      required = true,
      paramLabel = "PID",
      description = "The process to watch.")
  private int pid;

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
    var scope = new Scope.OneJob(pid, null);
    Thresholds limits = Pinwatch.thresholds();
    try (var observer =
        UsageException.unless(
            () ->
                new LocalMonitor(
                    host, scope, PerfSources.ofRunningJob(), limits, UnaryOperator.identity()))) {
      List<Run> runs = List.of(watch(observer, nanos));
      Screens.print(System.out, RunText.render(runs, Screens.scrolling(Terminal.OUT)));
      saving.save(runs);
    }
    return 0;
  }

  private Run watch(LocalMonitor observer, long nanos) throws InterruptedException {
    var stop = new CountDownLatch(1);
    Signals.onStop(stop::countDown);
    String name = "process " + pid;
    boolean live = Terminal.on(Terminal.OUT) != null;
    Screens.print(System.out, live ? ENTER_FULL_SCREEN : "");
    try {
      long start = System.nanoTime();
      long left;
      do {
        observer.sample();
        draw(observer, name);
        left = nanos - (System.nanoTime() - start);
      } while (observer.isAlive()
          && left > 0
          && !stop.await(Math.min(PERIOD, left), TimeUnit.NANOSECONDS));
    } finally {
      Screens.print(System.out, live ? LEAVE_FULL_SCREEN : "");
    }
    if (!observer.isAlive()) {
      observer.end();
    }
    return observer.toRun(name);
  }

  /** Overwrites the screen line by line, which does not flicker as clearing it would. */
  private static void draw(LocalMonitor observer, String name) {
    Terminal terminal = Terminal.on(Terminal.OUT);
    if (terminal != null) {
      String text = RunText.render(List.of(observer.toRun(name)), Screens.live(terminal));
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
