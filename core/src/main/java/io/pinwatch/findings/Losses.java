package io.pinwatch.findings;

import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.run.Cause;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.ActivitySums;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Sets a job's findings against the core time that it was granted and did not use for work. */
public final class Losses {
  static final double LEAST_GAIN = 1.05;
  private static final double MOST_SAVED = 0.999;
  private static final Set<Kind> EXPECTED_BESIDE_A_GPU =
      EnumSet.of(Kind.IMBALANCE, Kind.LOW_ACTIVITY, Kind.IDLE_ALLOCATION);
  private static final Set<Cause> POLLING =
      EnumSet.of(Cause.COMMUNICATION, Cause.SPINNING, Cause.STALLED);

  private final ActivitySums job;
  private final Thresholds limits;
  private final double granted;

  /** The most that all findings together can have wasted. */
  private final double lost;

  public Losses(ActivitySums job, Thresholds limits) {
    this.job = job;
    this.limits = limits;
    this.granted = job.getAllocatedCoreSeconds();
    CoreTime time = CoreTime.of(MetricsCalculator.of(job));
    this.lost =
        granted > 0 && time != null
            ? Math.max(0, granted - time.useful())
            : Double.POSITIVE_INFINITY;
  }

  /** With the severity that follows from its loss. */
  Finding rated(Finding finding) {
    if (job.getTraits().getGpu()
        && (EXPECTED_BESIDE_A_GPU.contains(finding.kind()) || POLLING.contains(finding.cause()))) {
      // The work may be on the GPU, where it cannot be seen.
      return finding
          .withSeverity(Severity.INFO)
          .withWastedCoreSeconds(null)
          .withExpectedSpeedup(null);
    }
    if (finding.wastedCoreSeconds() == null) {
      return finding;
    }
    Finding bounded = limitedTo(lost, finding);
    double loss = granted > 0 ? bounded.wasteOrZero() / granted : bounded.savedShare();
    double critical =
        finding.kind() == Kind.OVERSUBSCRIPTION ? limits.waitCritical() : limits.criticalLoss();
    Severity severity =
        loss >= critical
            ? Severity.CRITICAL
            : loss >= 1 - 1 / LEAST_GAIN ? Severity.WARNING : Severity.INFO;
    return bounded.withSeverity(Collections.max(List.of(severity, finding.severity())));
  }

  /** Worst first. Where they claim more than was lost, the worst keep their claims. */
  public List<Finding> countedOnce(List<Finding> findings) {
    var counted = new ArrayList<Finding>();
    double left = lost;
    for (Finding finding : findings.stream().sorted(Finding.WORST_FIRST).toList()) {
      counted.add(limitedTo(left, finding));
      left = Math.max(0, left - (isSeen(finding) ? counted.getLast().wasteOrZero() : 0));
    }
    return counted;
  }

  private static Finding limitedTo(double most, Finding finding) {
    if (finding.wasteOrZero() <= most || !isSeen(finding)) {
      return finding;
    }
    return finding.savesTime()
        ? withLoss(finding, most, finding.wasteOrZero() / finding.savedShare())
        : finding.withWastedCoreSeconds(most);
  }

  /** Work that is done twice looks useful, and the cores of unseen nodes are in no sum. */
  private static boolean isSeen(Finding finding) {
    return finding.cause() != Cause.MPI_MISMATCH && finding.cause() != Cause.IDLE_NODES;
  }

  /** With this waste out of so many core-seconds, and the speedup that follows from it. */
  public static Finding withLoss(Finding finding, double wasted, double granted) {
    return finding
        .withWastedCoreSeconds(wasted)
        .withExpectedSpeedup(1 / (1 - Math.min(MOST_SAVED, wasted / granted)));
  }
}
