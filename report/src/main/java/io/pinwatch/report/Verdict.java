package io.pinwatch.report;

import io.pinwatch.run.Run;
import java.util.List;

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

  /** The notes that say what could not be judged, and why. */
  public static List<String> reasons(Run run) {
    return run.notes().stream().filter(note -> note.startsWith(Run.NO_VERDICT)).toList();
  }
}
