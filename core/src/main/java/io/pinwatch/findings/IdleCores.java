package io.pinwatch.findings;

import io.pinwatch.frame.Schedulers;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Severity;
import java.util.Optional;

/** What the rules about sleeping workers have in common. */
final class IdleCores {
  // A stage that works a little does not make its core a used one.
  private static final double IDLE_SHARE = 0.4;

  private IdleCores() {}

  /** Empty unless about half of the granted cores idle. Only a batch job wastes them. */
  static Optional<FindingDraft> draft(Cause cause, ThreadGroups groups) {
    Activity activity = groups.activity();
    double granted = groups.grantedCores() * activity.span();
    double idle = granted - ThreadUsage.sum(groups.usage().cpu, groups.threads());
    if (idle < IDLE_SHARE * granted) {
      return Optional.empty();
    }
    var draft = new FindingDraft(cause).evidence("idle_cores", idle / activity.span());
    boolean batch =
        Schedulers.isBatch(activity.traits().getScheduler()) && activity.allocation().isReserved();
    return Optional.of(batch ? draft.frees(idle) : draft.severity(Severity.INFO));
  }
}
