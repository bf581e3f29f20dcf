package io.pinwatch.findings;

import io.pinwatch.advice.BindingAdvice;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.topology.PuSet;
import java.util.Optional;

/** Fires when a batch job, whose granted PUs are known, takes a quarter of a PU outside them. */
final class Trespass implements NodeRule {
  private static final double LEAST_PUS = 0.25;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    Allocation allocation = activity.allocation();
    if (!Schedulers.isBatch(activity.traits().getScheduler())
        || allocation.grant() != Allocation.Grant.EXACT) {
      return Optional.empty();
    }
    PuSet outside = allocation.topology().online().without(allocation.pus());
    double taken = activity.load().ownOn(outside) / activity.span();
    int[] there =
        ThreadUsage.filter(
            groups.workers(), worker -> groups.usage().hasMask(worker, outside::intersects));
    if (taken < LEAST_PUS || there.length == 0) {
      return Optional.empty();
    }
    return new FindingDraft(Cause.TRESPASS)
        .evidence("taken_pus", taken)
        .evidence("allocated_pus", allocation.capacity())
        .saying(
            "The job was granted "
                + Phrases.pus(allocation.pus())
                + ", but "
                + activity.processOf(there[0]).label()
                + " takes "
                + Phrases.count(taken, "PU")
                + " elsewhere, where it can slow other jobs.",
            new BindingAdvice(groups, there[0]).stayInside());
  }
}
