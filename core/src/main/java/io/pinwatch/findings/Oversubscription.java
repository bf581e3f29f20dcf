package io.pinwatch.findings;

import io.pinwatch.advice.BindingAdvice;
import io.pinwatch.advice.SizeAdvice;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.NodeLoad;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Severity;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * Fires when workers that share PUs wait at least 20% of their time, the wait adds up to a quarter
 * of a PU, and one of these explains it:
 *
 * <ul>
 *   <li>They ask for more than the PUs they can reach, while the job leaves others unused: {@code
 *       isolated-pus} if the kernel does not move them, {@code overlap} if several processes bound
 *       themselves to the same PUs, else {@code narrow-mask}.
 *   <li>The job asks for more than its allocation: {@code too-many-threads}. That loses only the
 *       time in which they spin or leave PUs idle, so below three threads for each PU it may be
 *       mere information.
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
  // Three, less the moments in which a busy thread sleeps.
  private static final double FAR_TOO_MANY = 2.9;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    ContendingThreads contending = ContendingThreads.of(groups, limits);
    if (contending == null
        || contending.wait < LEAST_WAIT
        || contending.demand < Rules.STEADY_DEMAND
        || contending.cpu() < LEAST_CPU
        || (contending.measured && contending.waitRatio() < limits.waitWarning())) {
      return Optional.empty();
    }
    Allocation allocation = groups.activity().allocation();
    NodeLoad load = groups.activity().load();
    double span = groups.activity().span();
    int reach = Math.min(contending.pus.size(), allocation.capacity());
    if (!contending.measured) {
      // Such a source may list only the PUs in use, so one shared PU is not all that the job has.
      return reach > 1 && reach == allocation.capacity()
          ? tooMany(contending, contending.demand)
          : confined(
              contending,
              allocation.isReserved() && allocation.capacity() > reach
                  ? allocation.capacity() - reach
                  : Double.NaN);
    }
    double unused =
        allocation.capacity() - reach - load.ownOn(allocation.pus().without(contending.pus)) / span;
    boolean fills = contending.cpu() >= LEAST_FILL * reach;
    if (fills && unused >= LEAST_UNUSED && contending.confinedDemand() - reach >= LEAST_WAIT / 2) {
      return confined(contending, unused);
    }
    double demand = ThreadUsage.sum(groups.workers(), groups.usage()::demand) / span;
    double busy = load.busyOn(contending.pus) / span;
    double foreign = busy - (load.ownOn(contending.pus) + load.unseen()) / span;
    if (fills && demand - allocation.capacity() >= LEAST_WAIT) {
      return tooMany(contending, demand);
    } else if (busy >= FULL * contending.pus.size()
        && foreign >= Math.min(contending.wait, reach) / 2) {
      return neighbour(contending, foreign);
    }
    return Optional.empty();
  }

  private static Optional<Finding> confined(ContendingThreads contending, double unused) {
    var advice = new BindingAdvice(contending.groups, contending.worst());
    Map<ProcessInfo, PuSet> binders = contending.binders();
    boolean overlap =
        binders.values().stream().mapToInt(PuSet::size).sum()
            > binders.values().stream().reduce(PuSet.EMPTY, PuSet::or).size();
    Cause cause =
        contending.isStranded() ? Cause.ISOLATED_PUS : overlap ? Cause.OVERLAP : Cause.NARROW_MASK;
    String summary =
        waiting(contending)
            + (unused > 0
                ? ", while the job leaves "
                    + Phrases.number(Math.max(1, Math.floor(unused + 0.2)))
                    + " of its "
                    + contending.groups.activity().allocation().capacity()
                    + " PUs unused."
                : ".");
    FindingDraft draft =
        draft(cause, contending, Double.isNaN(unused) ? contending.wait : unused)
            .evidence("unused_pus", unused);
    return switch (cause) {
      case ISOLATED_PUS ->
          draft.saying(
              summary + " These PUs are isolated, so the kernel does not spread threads over them.",
              advice.pin());
      case OVERLAP ->
          draft.saying(
              summary + " " + binders.size() + " processes were each bound to the same PUs.",
              advice.separate(binders.keySet()));
      default -> draft.saying(summary + advice.whyNarrow(), advice.widen());
    };
  }

  private static Optional<Finding> tooMany(ContendingThreads contending, double demand) {
    int capacity = contending.groups.activity().allocation().capacity();
    Activity activity = contending.groups.activity();
    // A team that waits for a member with no PU also leaves PUs idle.
    double idle =
        contending.measured && contending.areCoupled()
            ? Math.min(capacity, contending.pus.size())
                - Math.max(
                    contending.cpu(), activity.load().busyOn(contending.pus) / activity.span())
            : 0;
    FindingDraft draft =
        draft(Cause.TOO_MANY_THREADS, contending, Math.max(0, idle)).evidence("demand_pus", demand);
    if (demand >= FAR_TOO_MANY * capacity || !contending.measured) {
      draft.severity(Severity.WARNING);
    }
    double spinning = contending.spinningRatio();
    String cost =
        Double.isNaN(spinning)
            ? ""
            : 1 / (1 - spinning) < Losses.LEAST_GAIN
                ? " The PUs still do useful work, so little is lost."
                : " They spin for "
                    + Phrases.percent(spinning)
                    + " of their CPU time, waiting for threads that have no PU.";
    return draft.saying(
        waiting(contending)
            + ": the job would keep "
            + Phrases.count(demand, "PU")
            + " busy, and it has "
            + capacity
            + "."
            + cost,
        new SizeAdvice(contending.groups, contending.worst()).shrink(demand));
  }

  private static Optional<Finding> neighbour(ContendingThreads contending, double foreign) {
    return draft(Cause.NEIGHBOUR, contending, foreign)
        .evidence("neighbour_pus", foreign)
        .saying(
            waiting(contending)
                + ". The job fits, but other processes take "
                + Phrases.count(foreign, "PU")
                + " there.",
            new BindingAdvice(contending.groups, contending.worst()).avoidNeighbour(contending.pus))
        .map(
            finding ->
                finding.withNeighbours(
                    contending.groups.activity().load().neighbours().apply(contending.pus)));
  }

  /** The fix gives them up to so many more PUs, and ends their spinning for each other. */
  private static FindingDraft draft(Cause cause, ContendingThreads contending, double morePus) {
    ThreadGroups groups = contending.groups;
    double spinning = contending.spinningRatio();
    boolean coupled = contending.areCoupled();
    double gained = Math.min(contending.wait, morePus);
    double others =
        coupled || !contending.measured
            ? 0
            : ThreadUsage.sum(groups.usage().cpu, groups.workers()) / groups.activity().span()
                - contending.cpu();
    double speedup =
        (others + contending.cpu() + gained)
            / (others + contending.cpu() * (1 - ThreadUsage.orZero(spinning)));
    FindingDraft draft =
        new FindingDraft(cause)
            .evidence("wait_ratio", contending.waitRatio())
            .evidence("spinning_ratio", spinning)
            .evidence("waiting_threads", contending.atOnce().length)
            .evidence("shared_pus", contending.pus.size())
            .evidence("allocated_pus", groups.activity().allocation().capacity())
            .severity(coupled && Double.isNaN(spinning) ? Severity.WARNING : Severity.INFO);
    if (speedup < Losses.LEAST_GAIN) {
      return draft;
    }
    return (contending.measured ? draft : draft.severity(Severity.WARNING)).gains(speedup, groups);
  }

  private static String waiting(ContendingThreads contending) {
    int[] threads = contending.atOnce();
    long processes =
        Arrays.stream(threads)
            .map(thread -> contending.groups.usage().process[thread])
            .distinct()
            .count();
    ProcessInfo worst = contending.groups.activity().processOf(contending.worst());
    String owner =
        processes == 1
            ? worst.label()
            : Phrases.count((double) processes, "process") + Phrases.aside(worst.program());
    String verbs =
        threads.length == 1
            ? " runs on " + Phrases.pus(contending.pus) + " and waits "
            : " share " + Phrases.pus(contending.pus) + " and wait ";
    return Phrases.count(threads.length, "thread")
        + " of "
        + owner
        + verbs
        + (contending.measured ? "" : "about ")
        + Phrases.percent(contending.waitRatio())
        + " of the time";
  }
}
