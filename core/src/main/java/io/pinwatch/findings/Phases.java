package io.pinwatch.findings;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import java.util.TreeMap;

/** Which findings a healthy job also shows for a while, and how long they must last to count. */
public final class Phases {
  private static final double WORKS_ALONE = 0.04;

  private Phases() {}

  /** The seconds of confirmation after which it opens. */
  public static double secondsToOpen(Finding finding, Thresholds limits) {
    return finding.kind() == Kind.IDLE_ALLOCATION || finding.cause() == Cause.STALLED
        ? limits.idleSeconds()
        : limits.openSeconds();
  }

  /** Whether it counts in a job that ended before it could open. */
  public static boolean isPlainAtOnce(Finding finding) {
    return finding.kind() == Kind.OVERSUBSCRIPTION || finding.kind() == Kind.THROTTLING;
  }

  /**
   * A window that is half filled by a serial phase looks merely uneven. So how much the other peers
   * do is the mean over the seconds in which the finding was confirmed.
   *
   * @param weight the recent finding's part of those seconds
   */
  public static Finding withMeanEvidence(
      Finding shown, Finding before, Finding recent, double weight) {
    Double now = recent.evidence().get(UnevenPeers.OTHERS_RATIO);
    if (now == null) {
      return shown;
    }
    var evidence = new TreeMap<>(shown.evidence());
    evidence.put(
        UnevenPeers.OTHERS_RATIO,
        weight * now
            + (1 - weight) * before.evidence().getOrDefault(UnevenPeers.OTHERS_RATIO, now));
    return shown.withEvidence(evidence);
  }

  /**
   * Whether it is still only information. Reading input or writing a checkpoint looks like low
   * activity, or like one peer that works alone: those must hold for a minute, or for half of a job
   * that has ended. A burst of overhead must hold as long, or for half of the job's life so far.
   *
   * @param held seconds, as is the job's age
   */
  public static boolean mayPass(
      Finding finding, double held, double age, boolean ended, Thresholds limits) {
    boolean serial =
        finding.kind() == Kind.LOW_ACTIVITY
            || finding.cause() == Cause.POOL
            || finding.cause() == Cause.SPINNING
            || finding.evidence().getOrDefault(UnevenPeers.OTHERS_RATIO, 1.0) < WORKS_ALONE;
    boolean burst =
        finding.cause() == Cause.COMMUNICATION || finding.cause() == Cause.GARBAGE_COLLECTION;
    boolean mostOfJob = held >= age / 2 && (ended || !serial);
    return (serial || burst) && held < limits.idleSeconds() && !mostOfJob;
  }
}
