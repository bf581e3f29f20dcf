package io.pinwatch.report;

import io.pinwatch.run.Metrics;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Objects;

/** What a report says of a run as a whole. */
public enum Verdict {
  FINDINGS,
  HEALTHY,
  /** It has no findings, but too little was seen for that to be good news. */
  UNKNOWN;

  public static Verdict of(Run run) {
    if (!run.findings().isEmpty()) {
      return FINDINGS;
    }
    Integer workers = run.metrics().workers();
    boolean worked = (workers != null && workers > 0) || !run.regions().isEmpty();
    boolean silent = run.job() != null && run.job().silentNodes() != null;
    return worked && !silent && reasons(run).isEmpty() ? HEALTHY : UNKNOWN;
  }

  /** What could not be judged, and why. */
  public static List<String> reasons(Run run) {
    List<String> noted =
        run.notes().stream().filter(note -> note.startsWith(Run.NO_VERDICT)).toList();
    Metrics metrics = run.metrics();
    boolean mayHideImbalance =
        run.findings().isEmpty()
            && run.regions().isEmpty()
            && metrics.usefulSeconds() == null
            && metrics.loadBalance() != null
            && Objects.requireNonNullElse(metrics.workers(), 0) > 1;
    return noted.isEmpty() && mayHideImbalance
        ? List.of(
            Run.NO_VERDICT
                + "nothing is wrong with the placement or the CPU times, but threads that spin look busy here, so the balance of their work is unknown.")
        : noted;
  }
}
