package io.pinwatch.findings;

import io.pinwatch.advice.SizeAdvice;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.Quota;
import java.util.Arrays;
import java.util.Optional;

/**
 * Fires when a CFS quota, on the job's cgroup or an ancestor, throttled at least 20% of its
 * periods, and the job asks for half a PU or more.
 */
final class Throttling implements NodeRule {
  private static final int FEWEST_PERIODS = 3;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    Quota worst = null;
    for (Quota quota : activity.load().quotas()) {
      if (quota.getPeriods() >= FEWEST_PERIODS && (worst == null || share(quota) > share(worst))) {
        worst = quota;
      }
    }
    if (worst == null || share(worst) < limits.throttledPeriods()) {
      return Optional.empty();
    }
    ThreadUsage usage = groups.usage();
    double span = activity.span();
    double cpu = ThreadUsage.sum(usage.cpu, groups.threads()) + activity.load().unseen();
    // Not every kernel counts throttled time as waiting. An ancestor's is ours by our share of it.
    double stopped =
        worst.getThrottled() / 1000.0 * Math.min(1, cpu / (worst.getLimitPus() * span));
    double demand =
        Math.max(cpu + stopped, Arrays.stream(groups.workers()).mapToDouble(usage::demand).sum())
            / span;
    if (demand < Rules.STEADY_DEMAND) {
      return Optional.empty();
    }
    double usable = Math.min(demand, activity.allocation().capacity());
    return new FindingDraft(Cause.QUOTA)
        .severity(Severity.WARNING)
        .evidence("throttled_period_ratio", share(worst))
        .evidence("limit_pus", worst.getLimitPus())
        .evidence("demand_pus", demand)
        .evidence("workers", groups.workers().length)
        .gains(usable * span / cpu, groups)
        .saying(
            "A CPU limit of "
                + Phrases.count(worst.getLimitPus(), "PU")
                + (worst.getOnAncestor() ? " on a parent cgroup" : "")
                + " stops the job in "
                + Phrases.percent(share(worst))
                + " of its periods; with "
                + Phrases.count(groups.workers().length, "working thread")
                + ", it asks for "
                + Phrases.count(demand, "PU")
                + ".",
            new SizeAdvice(groups, groups.mainWorker()).fitQuota(worst, usable));
  }

  private static double share(Quota quota) {
    return Math.min(1, (double) quota.getThrottledPeriods() / quota.getPeriods());
  }
}
