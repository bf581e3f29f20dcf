package io.pinwatch.findings;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Load;
import io.pinwatch.measure.Member;
import io.pinwatch.measure.Place;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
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
  public Optional<Finding> judge(Crew crew, Thresholds limits) {
    Crowd crowd = Crowd.of(crew, limits.waitWarning());
    if (crowd == null
        || crowd.wait < LEAST_WAIT
        || crowd.demand < Rules.STEADY_DEMAND
        || crowd.cpu() < LEAST_CPU
        || crowd.waitRatio() < limits.waitWarning()) {
      return Optional.empty();
    }
    Activity activity = crew.activity();
    Place place = activity.place();
    Load load = activity.load();
    double span = activity.span();
    int reach = Math.min(crowd.pus.size(), place.capacity());
    double unused =
        place.capacity() - reach - load.ownOn(place.allocation().without(crowd.pus)) / span;
    boolean fills = crowd.cpu() >= LEAST_FILL * reach;
    if (fills && unused >= LEAST_UNUSED && crowd.confinedDemand() - reach >= LEAST_WAIT / 2) {
      return confined(crowd, unused, limits);
    }
    double demand = Arrays.stream(crew.workers()).mapToDouble(crew.usage()::demand).sum() / span;
    double busy = load.busyOn(crowd.pus) / span;
    double foreign = busy - (load.ownOn(crowd.pus) + load.unseen()) / span;
    if (fills && demand - place.capacity() >= LEAST_WAIT) {
      return tooMany(crowd, demand, limits);
    } else if (busy >= FULL * crowd.pus.size() && foreign >= Math.min(crowd.wait, reach) / 2) {
      return neighbour(crowd, foreign, limits);
    }
    return Optional.empty();
  }

  private static Optional<Finding> confined(Crowd crowd, double unused, Thresholds limits) {
    Advice advice = Advice.to(crowd.crew, crowd.worst());
    Map<Member, PuSet> binders = crowd.binders();
    boolean overlap =
        binders.values().stream().mapToInt(PuSet::size).sum()
            > binders.values().stream().reduce(PuSet.EMPTY, PuSet::or).size();
    Cause cause =
        crowd.isStranded() ? Cause.ISOLATED_PUS : overlap ? Cause.OVERLAP : Cause.NARROW_MASK;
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
    return draft(cause, crowd, unused, limits)
        .evidence("unused_pus", unused)
        .saying(
            waiting(crowd)
                + ", while the job leaves "
                + Words.number(Math.max(1, Math.floor(unused + 0.2)))
                + " of its "
                + crowd.crew.activity().place().capacity()
                + " PUs unused."
                + why,
            fix);
  }

  private static Optional<Finding> tooMany(Crowd crowd, double demand, Thresholds limits) {
    int capacity = crowd.crew.activity().place().capacity();
    return draft(Cause.TOO_MANY_THREADS, crowd, capacity, limits)
        .evidence("demand_pus", demand)
        .saying(
            waiting(crowd)
                + ": the job asks for "
                + Words.count(demand, "PU")
                + " and has "
                + capacity
                + ".",
            Advice.to(crowd.crew, crowd.worst()).shrink(demand));
  }

  private static Optional<Finding> neighbour(Crowd crowd, double foreign, Thresholds limits) {
    return draft(Cause.NEIGHBOUR, crowd, foreign, limits)
        .evidence("neighbour_pus", foreign)
        .saying(
            waiting(crowd)
                + ". The job fits, but other processes take "
                + Words.count(foreign, "PU")
                + " there.",
            Advice.to(crowd.crew, crowd.worst()).avoidNeighbour(crowd.pus));
  }

  /** The waste is the wait, up to the PUs that could have served it. */
  private static Draft draft(Cause cause, Crowd crowd, double servingPus, Thresholds limits) {
    Activity activity = crowd.crew.activity();
    return new Draft(cause)
        .criticalIf(crowd.waitRatio() >= limits.waitCritical())
        .evidence("wait_ratio", crowd.waitRatio())
        .evidence("waiting_threads", crowd.atOnce().length)
        .evidence("shared_pus", crowd.pus.size())
        .evidence("allocated_pus", activity.place().capacity())
        .wasted(Math.min(crowd.wait, servingPus) * activity.span());
  }

  private static String waiting(Crowd crowd) {
    int[] threads = crowd.atOnce();
    long processes =
        Arrays.stream(threads).map(thread -> crowd.crew.usage().process[thread]).distinct().count();
    String owner =
        processes == 1
            ? crowd.crew.activity().processOf(threads[0]).label()
            : Words.count((double) processes, "process");
    String verbs =
        threads.length == 1
            ? " runs on " + Words.pus(crowd.pus) + " and waits "
            : " share " + Words.pus(crowd.pus) + " and wait ";
    return Words.count(threads.length, "thread")
        + " of "
        + owner
        + verbs
        + Words.percent(crowd.waitRatio())
        + " of the time";
  }
}
