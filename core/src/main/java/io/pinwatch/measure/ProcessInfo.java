package io.pinwatch.measure;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A process of a job, as the measures and rules need it.
 *
 * @param step names the launch that its rank belongs to
 */
public record ProcessInfo(
    int pid,
    int parentPid,
    String name,
    @Nullable Integer rank,
    String step,
    Launcher launcher,
    Map<String, String> environment) {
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
  boolean isInterpreter() {
    return INTERPRETER.matcher(name).matches();
  }

  /** For a sentence: "rank 3" or "process 4711". */
  public String label() {
    if (rank != null) {
      return "rank " + rank;
    }
    // A report's PU-centered table has no pids.
    return pid == 0 ? "the run" : "process " + pid;
  }
}
