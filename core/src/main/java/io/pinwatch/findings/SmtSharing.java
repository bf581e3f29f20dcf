package io.pinwatch.findings;

import io.pinwatch.advice.BindingAdvice;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Fires when the hardware threads of one core together carry 1.5 times the busiest worker's time,
 * while a whole core of the allocation idles. In a report, the allocation is the machine.
 */
final class SmtSharing implements NodeRule {
  private static final double IDLE = 0.1;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    Allocation allocation = activity.allocation();
    ThreadUsage usage = groups.usage();
    if (!allocation.topology().hasSmt()
        || ThreadUsage.filter(groups.workers(), usage::isBusy).length < 2) {
      return Optional.empty();
    }
    double busiest =
        Spreads.of(groups.workers().length, i -> usage.cpu[groups.workers()[i]]).getMax();

    // Once one core shows the fault, the others are counted by the mean worker, who may do less.
    double mean = ThreadUsage.sum(usage.cpu, groups.workers()) / groups.workers().length;
    boolean packed = false;
    int shared = 0;
    int used = 0;
    for (double core : allocation.topology().sumByCore(activity.load().own())) {
      // Threads that live one after another fill a core too, but never for longer than the span.
      boolean atOnce = !(core <= activity.span());
      packed |= atOnce && core >= limits.coreLoad() * busiest;
      shared += atOnce && core >= limits.coreLoad() * mean && core > busiest ? 1 : 0;
      used += core >= IDLE * busiest ? 1 : 0;
    }
    int unused = allocation.cores() - used;
    int idle = packed && unused > 0 ? Math.min(idleCores(activity, IDLE * busiest), unused) : 0;
    if (idle <= 0) {
      return Optional.empty();
    }
    return new FindingDraft(Cause.PACKED)
        .evidence("shared_cores", shared)
        .evidence("idle_cores", idle)
        .evidence("workers", groups.workers().length)
        .saying(
            groups.workers().length
                + " threads are packed onto "
                + Phrases.count(used, "core")
                + ", where they share "
                + (shared == 1 ? "a core's" : shared + " cores'")
                + " execution units and caches, while "
                + idle
                + " of "
                + allocation.cores()
                + " cores "
                + (idle == 1 ? "idles." : "idle."),
            new BindingAdvice(groups, groups.mainWorker()).spreadOverCores());
  }

  private static int idleCores(Activity activity, double below) {
    Allocation allocation = activity.allocation();
    double[] inside = allocation.topology().sumByCore(pu -> allocation.pus().contains(pu) ? 1 : 0);
    double[] busy =
        allocation
            .topology()
            .sumByCore(
                pu -> allocation.pus().contains(pu) ? activity.load().busy().applyAsDouble(pu) : 0);
    return (int)
        IntStream.range(0, busy.length)
            .filter(core -> inside[core] > 0 && busy[core] < below)
            .count();
  }
}
