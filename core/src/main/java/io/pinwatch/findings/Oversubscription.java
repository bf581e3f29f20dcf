package io.pinwatch.findings;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.NodeLoad;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * Fires when workers that share PUs wait at least 20% of their time (critical from 40%), the wait
 * adds up to a quarter of a PU, and one of these explains it:
 *
 * <ul>
 *   <li>They ask for more than the PUs they can reach, while the job leaves others unused: {@code
 *       isolated-pus} if the kernel does not move them, {@code overlap} if several processes bound
 *       themselves to the same PUs, else {@code narrow-mask}.
 *   <li>The job asks for more than its allocation: {@code too-many-threads}.
 *   <li>The job fits, but its PUs are full, and others use them: {@code neighbour}.
 * </ul>
 *
 * Waiting without such a cause is the latency of waking up, which no placement cures.
 */
final class Oversubscription implements NodeRule {
  private static final double LEAST_WAIT = 0.25;
  private static final double LEAST_UNUSED = 0.5;
  private static final double FULL = 0.8;

  // Idle threads that wake together queue up for a moment, without ever filling a PU.
  private static final double LEAST_CPU = 0.1;
  private static final double LEAST_FILL = 0.25;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    ContendingThreads contending = ContendingThreads.of(groups, limits.waitWarning());
    if (contending == null
        || contending.wait < LEAST_WAIT
        || contending.demand < Rules.STEADY_DEMAND
        || contending.cpu() < LEAST_CPU
        || contending.waitRatio() < limits.waitWarning()) {
      return Optional.empty();
    }
    Activity activity = groups.activity();
    Allocation allocation = activity.allocation();
    NodeLoad load = activity.load();
    double span = activity.span();
    int reach = Math.min(contending.pus.size(), allocation.capacity());
    double unused =
        allocation.capacity() - reach - load.ownOn(allocation.pus().without(contending.pus)) / span;
    boolean fills = contending.cpu() >= LEAST_FILL * reach;
    if (fills && unused >= LEAST_UNUSED && contending.confinedDemand() - reach >= LEAST_WAIT / 2) {
      return confined(contending, unused, limits);
    }
    double demand =
        Arrays.stream(groups.workers()).mapToDouble(groups.usage()::demand).sum() / span;
    double busy = load.busyOn(contending.pus) / span;
    double foreign = busy - (load.ownOn(contending.pus) + load.unseen()) / span;
    if (fills && demand - allocation.capacity() >= LEAST_WAIT) {
      return tooMany(contending, demand, limits);
    } else if (busy >= FULL * contending.pus.size()
        && foreign >= Math.min(contending.wait, reach) / 2) {
      return neighbour(contending, foreign, limits);
    }
    return Optional.empty();
  }

  private static Optional<Finding> confined(
      ContendingThreads contending, double unused, Thresholds limits) {
    Advice advice = Advice.to(contending.groups, contending.worst());
    Map<ProcessInfo, PuSet> binders = contending.binders();
    boolean overlap =
        binders.values().stream().mapToInt(PuSet::size).sum()
            > binders.values().stream().reduce(PuSet.EMPTY, PuSet::or).size();
    Cause cause =
        contending.isStranded() ? Cause.ISOLATED_PUS : overlap ? Cause.OVERLAP : Cause.NARROW_MASK;
    String why =
        switch (cause) {
          case ISOLATED_PUS ->
              " These PUs are isolated, so the kernel does not spread threads over them.";
          case OVERLAP -> " " + binders.size() + " processes were each bound to the same PUs.";
          default -> advice.whyNarrow();
        };
    String fix =
        switch (cause) {
          case ISOLATED_PUS -> advice.pin();
          case OVERLAP -> advice.separate(binders.keySet());
          default -> advice.widen();
        };
    return draft(cause, contending, unused, limits)
        .evidence("unused_pus", unused)
        .saying(
            waiting(contending)
                + ", while the job leaves "
                + Phrases.number(Math.max(1, Math.floor(unused + 0.2)))
                + " of its "
                + contending.groups.activity().allocation().capacity()
                + " PUs unused."
                + why,
            fix);
  }

  private static Optional<Finding> tooMany(
      ContendingThreads contending, double demand, Thresholds limits) {
    int capacity = contending.groups.activity().allocation().capacity();
    return draft(Cause.TOO_MANY_THREADS, contending, capacity, limits)
        .evidence("demand_pus", demand)
        .saying(
            waiting(contending)
                + ": the job asks for "
                + Phrases.count(demand, "PU")
                + " and has "
                + capacity
                + ".",
            Advice.to(contending.groups, contending.worst()).shrink(demand));
  }

  private static Optional<Finding> neighbour(
      ContendingThreads contending, double foreign, Thresholds limits) {
    return draft(Cause.NEIGHBOUR, contending, foreign, limits)
        .evidence("neighbour_pus", foreign)
        .saying(
            waiting(contending)
                + ". The job fits, but other processes take "
                + Phrases.count(foreign, "PU")
                + " there.",
            Advice.to(contending.groups, contending.worst()).avoidNeighbour(contending.pus));
  }

  /** The waste is the wait, up to the PUs that could have served it. */
  private static FindingDraft draft(
      Cause cause, ContendingThreads contending, double servingPus, Thresholds limits) {
    Activity activity = contending.groups.activity();
    return new FindingDraft(cause)
        .criticalIf(contending.waitRatio() >= limits.waitCritical())
        .evidence("wait_ratio", contending.waitRatio())
        .evidence("waiting_threads", contending.atOnce().length)
        .evidence("shared_pus", contending.pus.size())
        .evidence("allocated_pus", activity.allocation().capacity())
        .wasted(Math.min(contending.wait, servingPus) * activity.span());
  }

  private static String waiting(ContendingThreads contending) {
    int[] threads = contending.atOnce();
    long processes =
        Arrays.stream(threads)
            .map(thread -> contending.groups.usage().process[thread])
            .distinct()
            .count();
    String owner =
        processes == 1
            ? contending.groups.activity().processOf(threads[0]).label()
            : Phrases.count((double) processes, "process");
    String verbs =
        threads.length == 1
            ? " runs on " + Phrases.pus(contending.pus) + " and waits "
            : " share " + Phrases.pus(contending.pus) + " and wait ";
    return Phrases.count(threads.length, "thread")
        + " of "
        + owner
        + verbs
        + Phrases.percent(contending.waitRatio())
        + " of the time";
  }
}
