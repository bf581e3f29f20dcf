package io.pinwatch.bench.node;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.bench.node.WorkloadProcess.Pace;
import io.pinwatch.system.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * How much slower a job that fills every PU gets, so that it pays for all that its watcher does. It
 * is timed with and without in pairs, whose order alternates. The work that it does is the whole
 * truth, but varies with the machine; the CPU time that it gets is steady, but leaves out what the
 * trace adds to each switch.
 */
public final class Slowdown {
  private static final int SECONDS_TO_SETTLE = 1;

  private final Path folder;
  private final String program;
  private final int pairs;
  private final int seconds;

  private Slowdown(Path folder, String program, int pairs, int seconds) {
    this.folder = folder;
    this.program = program;
    this.pairs = pairs;
    this.seconds = seconds;
  }

  public static void measure(Options options, Path folder) throws Exception {
    int pairs = options.size(13, 2);
    int seconds = options.seconds(1, 1);
    ResultPrinter.heading(
        "Slowdown in %%: the median and quartiles of %d pairs of %d s", pairs, seconds);
    ResultPrinter.figure("", "%-26s %s", "By work done", "By CPU time received");
    var slowdown = new Slowdown(folder, WorkloadProcess.compile(folder), pairs, seconds);
    for (String job : List.of("compute", "switch")) {
      slowdown.underCollector(job, options.warmUp(15, 2));
      slowdown.underRun(job);
    }
  }

  /** One collector serves all pairs, since it lives for months. In between it is suspended. */
  private void underCollector(String name, int warmUp) throws Exception {
    try (var job = new WorkloadProcess(Commands.start(folder, program, name));
        var agent = new CollectorProcess(folder, job.pid())) {
      Thread.sleep(Duration.ofSeconds(warmUp));

      compare(
          name + ", under collect",
          () -> paceAfter("STOP", agent, job),
          () -> paceAfter("CONT", agent, job));
      String gap = agent.lastFrame().getCoverage().getUntracedReason();
      ResultPrinter.line(
          "  %s", gap.isEmpty() ? "The switch trace stayed open in both halves." : gap);
    }
  }

  private Pace paceAfter(String signal, CollectorProcess agent, WorkloadProcess job)
      throws Exception {
    agent.signal(signal);
    // A collector that is resumed samples at once, and then keeps its pace.
    Thread.sleep(300);
    return job.pace(seconds);
  }

  private void underRun(String name) throws Exception {
    compare(
        name + ", under run",
        () -> paceOf(Commands.start(folder, program, name)),
        () -> paceOf(Program.pinwatch(folder, Map.of(), "run", "--", program, name)));
  }

  private Pace paceOf(Program started) throws Exception {
    try (var job = new WorkloadProcess(started)) {
      var _ = job.pace(SECONDS_TO_SETTLE);
      return job.pace(seconds);
    }
  }

  private void compare(String name, Callable<Pace> alone, Callable<Pace> watched) throws Exception {
    var work = new ArrayList<Double>();
    var cpu = new ArrayList<Double>();
    for (int pair = 0; pair < pairs; pair++) {
      boolean aloneFirst = pair % 2 == 0;
      Pace first = (aloneFirst ? alone : watched).call();
      Pace second = (aloneFirst ? watched : alone).call();
      Pace without = aloneFirst ? first : second;
      Pace with = aloneFirst ? second : first;
      work.add(100 * (without.steps() / with.steps() - 1));
      cpu.add(100 * (without.cpuSeconds() / with.cpuSeconds() - 1));
    }
    ResultPrinter.figure(
        name,
        "%-26s %s",
        new Quartiles(work).describe("%.2f"),
        new Quartiles(cpu).describe("%.2f"));
  }
}
