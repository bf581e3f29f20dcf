package io.pinwatch.measure;

import io.pinwatch.run.Phrases;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A process of a job, as the measures and rules need it.
 *
 * @param step names the launch that its rank belongs to
 * @param runtimes those that it has loaded, by the ids that frames give them
 * @param forked it has run no exec since its fork
 * @param memoryMib its resident memory, rounded up; 0 if unknown
 * @param startMillis on its node's clock; 0 if unknown
 */
public record ProcessInfo(
    int pid,
    int parentPid,
    String name,
    @Nullable Integer rank,
    String step,
    Launcher launcher,
    Map<String, String> environment,
    List<String> runtimes,
    boolean forked,
    int memoryMib,
    long startMillis) {

  private static final Pattern INTERPRETER =
      Pattern.compile("(python|pypy|ruby|perl|node|R)[\\d.]*");

  public boolean hasOpenMpVariable() {
    for (String variable : environment.keySet()) {
      if (variable.startsWith("OMP_")
          || variable.startsWith("GOMP_")
          || variable.startsWith("KMP_")) {
        return true;
      }
    }
    return false;
  }

  /** Its threads all bear its name whatever they do, and the main one runs the script. */
  public boolean isInterpreter() {
    return INTERPRETER.matcher(name).matches();
  }

  public boolean hasBlas() {
    return hasAnyOf("openblas", "mkl", "blis");
  }

  public boolean hasAnyOf(String... ids) {
    return Stream.of(ids).anyMatch(runtimes::contains);
  }

  /** For a sentence: "rank 3 (solver, step 0)" or "process 4711 (solver)". */
  public String label() {
    // A report's PU-centered table has no pids.
    String who = rank != null ? "rank " + rank : pid == 0 ? "the run" : "process " + pid;
    return who + Phrases.aside(program());
  }

  /** Its name, and its Slurm step if it is in one. */
  public String program() {
    String slurmStep = environment.get("SLURM_STEP_ID");
    return slurmStep == null || name.isEmpty() ? name : name + ", step " + slurmStep;
  }
}
