package io.pinwatch.bench.advice;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import io.pinwatch.system.Fixes;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs real programs under {@code pinwatch run} on the first two PUs. For each faulty one it types
 * the printed fix, runs it again, and sets the promised gain against the measured one.
 */
public final class AdviceAccuracy {
  private static final double TOLERANCE = 0.2;

  /**
   * A function of programs.sh.
   *
   * @param cause null for a healthy program
   * @param fixStart picks, of the things to type in the fix, the one that the function takes
   */
  private record Case(String name, @Nullable Cause cause, String fixStart) {}

  private static final List<String> HEALTHY =
      List.of(
          "lammps_even",
          "gromacs",
          "gromacs_thread_mpi",
          "graphicsmagick",
          "xz_two_threads",
          "pigz_two_threads",
          "ffmpeg_defaults",
          "xargs_queue",
          "shell_pipeline",
          "bwa_two_threads",
          "numpy_products",
          "python_pool",
          "r_mclapply",
          "java_cache",
          "go_workers");

  private static final List<Case> FAULTY =
      List.of(
          new Case("lammps_uneven", Cause.RANKS, "balance"),
          new Case("lammps_four_ranks", Cause.TOO_MANY_THREADS, "mpirun"),
          new Case("lammps_wrong_launcher", Cause.MPI_MISMATCH, "mpirun"),
          new Case("gromacs_under_mpirun", Cause.NARROW_MASK, "mpirun"),
          new Case("gromacs_twice", Cause.OVERLAP, "-pin"),
          new Case("gromacs_eight_threads", Cause.TOO_MANY_THREADS, "-ntomp"),
          new Case("graphicsmagick_on_one_place", Cause.NARROW_MASK, "OMP_"),
          new Case("xz_on_one_cpu", Cause.NARROW_MASK, "taskset"),
          new Case("numpy_small_products", Cause.SPINNING, "OMP_"),
          new Case("python_pool_in_two_chunks", Cause.POOL, "chunksize"),
          new Case("python_threads", Cause.INTERPRETER_LOCK, "ProcessPool"),
          new Case("r_prescheduled", Cause.POOL, "mc."),
          new Case("java_short_of_heap", Cause.GARBAGE_COLLECTION, "-Xmx"));

  private final Path folder;
  private final List<Integer> pus =
      Objects.requireNonNull(Host.local().masks().apply(0)).stream().limit(2).boxed().toList();
  private int healthy;
  private int faulty;
  private int falseAlarms;
  private int rightCauses;
  private int keptPromises;

  private AdviceAccuracy(Path folder) {
    this.folder = folder;
  }

  public static void measure(Options options, Path folder) throws IOException {
    Stream.of(
            "lmp",
            "mpirun.openmpi",
            "mpiexec.mpich",
            "gmx",
            "gm",
            "xz",
            "pigz",
            "ffmpeg",
            "bwa",
            "Rscript",
            "javac",
            "go")
        .forEach(Needs::program);
    for (String file : List.of("programs.sh", "jobs.py", "Cache.java.txt", "hashes.go")) {
      Commands.unpack(AdviceAccuracy.class, file, folder);
    }
    Files.move(folder.resolve("Cache.java.txt"), folder.resolve("Cache.java"));
    Commands.run(folder, "bash", "programs.sh", "prepare");
    ResultPrinter.heading("Advice: real programs on two cores");
    ResultPrinter.line(
        "| Program | Verdict | Typed | Promised | Measured | After the fix |%n|---|---|---|---:|---:|---|");
    var bench = new AdviceAccuracy(folder);
    for (Case each :
        Stream.concat(HEALTHY.stream().map(name -> new Case(name, null, "")), FAULTY.stream())
            .filter(each -> options.wants(each.name()))
            .toList()) {
      bench.judge(each);
    }
    ResultPrinter.figure(
        "Healthy programs with an alarm", "%d of %d", bench.falseAlarms, bench.healthy);
    ResultPrinter.figure(
        "Faulty programs with the right cause", "%d of %d", bench.rightCauses, bench.faulty);
    ResultPrinter.figure(
        "Promises within a fifth", "%d of %d", bench.keptPromises, bench.rightCauses);
  }

  private void judge(Case each) throws IOException {
    Run before = observe(each.name(), List.of());
    List<Finding> alarms = alarms(before);
    healthy += each.cause() == null ? 1 : 0;
    faulty += each.cause() == null ? 0 : 1;
    falseAlarms += each.cause() == null && !alarms.isEmpty() ? 1 : 0;
    if (alarms.isEmpty() || alarms.getFirst().cause() != each.cause()) {
      ResultPrinter.line("| `%s` | %s | | | | |", each.name(), verdict(before));
      return;
    }
    String typed = Fixes.toType(alarms.getFirst(), each.fixStart()).getFirst();
    Run after = observe(each.name(), List.of(typed));
    double measured = seconds(before) / seconds(after);
    // A finding with no speedup promises none.
    double promised = Objects.requireNonNullElse(alarms.getFirst().expectedSpeedup(), 1.0);
    rightCauses++;
    keptPromises += Math.abs(promised - measured) <= TOLERANCE * measured ? 1 : 0;
    ResultPrinter.line(
        "| `%s` | %s | `%s` | %.2fx | %.2fx | %s |",
        each.name(), verdict(before), typed, promised, measured, verdict(after));
  }

  /** MPI's launchers listen on every interface, so they get none but a loopback of their own. */
  private Run observe(String name, List<String> fix) throws IOException {
    String file = name + (fix.isEmpty() ? ".json" : "-fixed.json");
    var command =
        new ArrayList<>(
            List.of(
                "unshare",
                "-n",
                "sh",
                "-c",
                "ip link set lo up && exec \"$@\"",
                "sh",
                "taskset",
                "-c",
                pus.get(0) + "," + pus.get(1)));
    command.addAll(Program.launcher(Program.CHECKOUT));
    command.addAll(List.of("run", "--json", file, "--", "bash", "programs.sh", name));
    command.addAll(fix);
    Program.start(folder, Map.of("FIRST_PU", pus.getFirst().toString()), command).awaitSuccess();
    return RunJson.read(file, Files.readAllBytes(folder.resolve(file))).getFirst();
  }

  private static double seconds(Run run) {
    return Objects.requireNonNull(run.metrics().wallSeconds());
  }

  private static List<Finding> alarms(Run run) {
    return run.findings().stream().filter(finding -> finding.severity() != Severity.INFO).toList();
  }

  private static String verdict(Run run) {
    if (run.findings().isEmpty()) {
      return run.notes().stream().anyMatch(note -> note.startsWith(Run.NO_VERDICT))
          ? "no verdict"
          : "no findings";
    }
    return run.findings().stream()
        .map(finding -> finding.cause().id() + " (" + finding.severity().id() + ")")
        .collect(Collectors.joining(", "));
  }
}
