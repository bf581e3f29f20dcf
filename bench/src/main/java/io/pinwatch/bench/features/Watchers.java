package io.pinwatch.bench.features;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.bench.node.WorkloadProcess;
import io.pinwatch.system.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code run}, {@code watch} and {@code scale} on jobs of more and more threads or processes. */
public final class Watchers {
  private final Path folder;
  private final int seconds;

  private Watchers(Path folder, int seconds) {
    this.folder = folder;
    this.seconds = seconds;
  }

  public static void measure(Options options, Path folder) throws Exception {
    int seconds = options.seconds(3, 1);
    ResultPrinter.heading("Commands: Pinwatch's own CPU seconds for a job of %d s", seconds);
    var watchers = new Watchers(folder, seconds);
    watchers.grow(
        new Growth("Threads", options.size(40, 4)),
        "(echo $0; sleep $1) | " + WorkloadProcess.compile(folder) + " pool");
    watchers.grow(
        new Growth("Processes", options.size(20, 2)),
        "for i in $(seq $0); do sleep $1 & done; wait");
    Quartiles added =
        Quartiles.ofSeconds(
            options.size(15, 3),
            () -> Commands.finish(Program.pinwatch(folder, Map.of(), "run", "--", "true")));
    ResultPrinter.figure("run -- true, seconds on the clock", "%s", added.describe("%.2f"));
  }

  /** The script's arguments are its size and its seconds. */
  private void grow(Growth growth, String script) throws InterruptedException {
    for (int size : growth.sizes()) {
      List<String> job = List.of("sh", "-c", script, "" + size, "" + seconds);
      growth.add("run", cpuSeconds(job, "run", "--json=run.json", "--html=run.html", "--"));
      growth.add("scale, with two runs", cpuSeconds(job, "scale", "--threads=1,2", "--"));
      try (var running = Commands.start(folder, "sh", "-c", script, "" + size, "60")) {
        String pid = "--pid=" + running.process().pid();
        Thread.sleep(Duration.ofSeconds(1));
        growth.add("watch", cpuSeconds(List.of(), "watch", pid, "--for=" + seconds + "s"));
      }
    }
    growth.show();
  }

  /** A process's time is gone when it has ended, so it is read until then. */
  private double cpuSeconds(List<String> job, String... words) throws InterruptedException {
    Program program =
        Program.pinwatch(
            folder, Map.of(), Stream.concat(Stream.of(words), job.stream()).toArray(String[]::new));
    Optional<Duration> used = Optional.empty();
    while (program.process().isAlive()) {
      Optional<Duration> now = program.process().info().totalCpuDuration();
      used = now.isPresent() ? now : used;
      Thread.sleep(5);
    }
    Commands.finish(program);
    return used.orElseThrow().toMillis() / 1e3;
  }
}
