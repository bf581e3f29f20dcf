package io.pinwatch.collector.local;

import io.pinwatch.collector.jobs.BatchJob;
import io.pinwatch.collector.jobs.Variables;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.sampling.Scope;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command that has run under watch.
 *
 * @param status as a shell gives it
 * @param stopped Pinwatch itself was told to stop, as by Ctrl-C
 */
public record Execution(Run run, int status, boolean stopped) {
  // Short commands need early samples; long ones must not pay for them.
  private static final long EARLY_PERIOD = Duration.ofMillis(250).toNanos();
  private static final long PERIOD = Duration.ofMillis(500).toNanos();
  private static final int EARLY_SAMPLES = 16;
  private static final String WORLD_SIZE = "OMPI_COMM_WORLD_SIZE";
  private static final List<String> REMOTE_LAUNCHERS =
      List.of("srun", "pbsdsh", "blaunch", "jsrun", "aprun");

  /**
   * Runs a command to its end, on the PUs that this process may use. If watching it fails, it runs
   * all the same, and its run has only a note that says so.
   *
   * @param decorator may add to each frame before it is analysed
   * @throws CannotStartException if the command does not start
   */
  public static Execution of(Invocation command, Thresholds limits, UnaryOperator<Frame> decorator)
      throws InterruptedException {
    var stopped = new AtomicBoolean();
    var started = new CompletableFuture<Child>();
    Signals.forward(number -> started.join().signal(number), () -> stopped.set(true));
    String program = command.program().substring(command.program().lastIndexOf('/') + 1);
    Run run;
    try {
      run = watch(command, started, limits, decorator, program);
    } catch (CannotStartException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      run =
          Run.unmeasured(program, Configuration.UNKNOWN, List.of(), List.of())
              .withNote(
                  Run.NO_VERDICT + "Pinwatch failed, and the command ran unwatched (" + e + ").");
      if (!started.isDone()) {
        started.complete(Child.start(command));
      }
    }
    return new Execution(
        run.withConfiguration(configuration(command, run)), started.join().reap(), stopped.get());
  }

  private static Run watch(
      Invocation command,
      CompletableFuture<Child> started,
      Thresholds limits,
      UnaryOperator<Frame> decorator,
      String program)
      throws InterruptedException {
    Host host = Host.local();
    PuSet allowed = Objects.requireNonNull(host.masks().apply(0));
    PerfSources perf = PerfSources.ofChildren(allowed, host.clock().getAsLong());
    try (var monitor =
        new LocalMonitor(host, new Scope.OneJob(host.ownPid(), allowed), perf, limits, decorator)) {
      // A frame from before the command is the baseline that makes its first moments count.
      monitor.sample();
      started.complete(Child.start(command));
      CountDownLatch end = started.join().whenEnded();
      boolean ended = false;
      for (int samples = 0; !ended; samples++) {
        ended = end.await(samples < EARLY_SAMPLES ? EARLY_PERIOD : PERIOD, TimeUnit.NANOSECONDS);
        monitor.sample();
      }
      monitor.end();
      return withoutVerdictOnUnseenRanks(monitor.toRun(program));
    }
  }

  /**
   * With the arguments, which whoever shows or saves the run must first leave out or mark as kept.
   */
  private static Configuration configuration(Invocation command, Run run) {
    Map<String, String> own = System.getenv();
    BatchJob batch = BatchJob.of(own, "");
    String launch = (batch == null ? "" : batch.id()) + "/" + Variables.step(own);
    return new Configuration(
        command.typed(),
        null,
        System.getProperty("user.dir"),
        run.configuration().environment(),
        Variables.rank(own) == null || launch.equals("/") ? null : launch,
        null);
  }

  private static Run withoutVerdictOnUnseenRanks(Run run) {
    String launcher = launcherOfUnseenRanks(run);
    return launcher == null
        ? run
        : run.withFindings(List.of())
            .withNote(
                Run.NO_VERDICT
                    + launcher
                    + " has ranks started outside this process tree, where they cannot be seen. Put Pinwatch inside: `"
                    + launcher
                    + " pinwatch run --json rank-%r.json -- PROGRAM`, then `pinwatch report rank-*.json`.");
  }

  private static @Nullable String launcherOfUnseenRanks(Run run) {
    List<ProcessRun> processes =
        run.nodes().stream().flatMap(node -> node.processes().stream()).toList();
    long seen =
        processes.stream().map(ProcessRun::rank).filter(Objects::nonNull).distinct().count();
    if (!System.getenv().containsKey(WORLD_SIZE)
        && Host.number(run.configuration().environment().get(WORLD_SIZE)) > seen) {
      return "mpirun";
    }
    return Stream.concat(Stream.of(run.name()), processes.stream().map(ProcessRun::name))
        .filter(name -> name != null && REMOTE_LAUNCHERS.contains(name))
        .findFirst()
        .orElse(null);
  }
}
