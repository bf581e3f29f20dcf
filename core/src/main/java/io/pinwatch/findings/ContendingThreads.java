package io.pinwatch.findings;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The workers that compete for some PUs, and how many PUs they would keep busy. */
final class ContendingThreads {
  private static final double FULL = 0.8;

  final ThreadGroups groups;
  final int[] workers;
  final PuSet pus;

  /** In PUs: what they wait for, and that together with what they get. */
  final double wait;

  final double demand;

  /** The waits were measured. Otherwise they are inferred from where the threads ran. */
  final boolean measured;

  private final int[] waiters;

  private ContendingThreads(ThreadGroups groups, int[] waiters, boolean measured) {
    ThreadUsage usage = groups.usage();
    this.groups = groups;
    this.waiters = waiters;
    this.measured = measured;
    this.pus =
        Arrays.stream(waiters).mapToObj(this::reach).distinct().reduce(PuSet.EMPTY, PuSet::or);
    this.workers =
        measured
            ? ThreadUsage.filter(
                groups.workers(),
                worker -> reach(worker).intersects(pus) && usage.wait[worker] >= 0)
            : waiters;
    double span = groups.activity().span();
    this.wait =
        measured ? ThreadUsage.sum(usage.wait, workers) / span : workers.length - pus.size();
    this.demand = wait + (measured ? ThreadUsage.sum(usage.cpu, workers) / span : pus.size());
  }

  /** Null if no worker waits enough. */
  static @Nullable ContendingThreads of(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    // Time per PU over a whole run says more than masks, of which only the last is known.
    int[] sharing = sharingOnePu(groups, limits);
    if (sharing.length > 0) {
      return new ContendingThreads(groups, sharing, false);
    }
    int[] waiters =
        ThreadUsage.filter(
            groups.workers(),
            worker ->
                usage.wait[worker] >= limits.waitWarning() * usage.demand(worker)
                    && usage.wait[worker] > 0);
    return waiters.length == 0 ? null : new ContendingThreads(groups, waiters, true);
  }

  /**
   * Workers that stay on one PU, which carries 1.5 times the busiest of them. Where times are known
   * it must also be full for most of their lives, or they may have taken turns by design.
   */
  private static int[] sharingOnePu(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    var byPu = new TreeMap<Integer, IntArrayList>();
    for (int worker :
        ThreadUsage.filter(
            groups.workers(), worker -> usage.offCore[worker] < Migration.OFF_CORE)) {
      byPu.computeIfAbsent(usage.pu[worker], _ -> new IntArrayList()).add(worker);
    }
    var sharing = new IntArrayList();
    byPu.forEach(
        (pu, list) -> {
          int[] threads = list.toArray();
          double load = groups.activity().load().own().applyAsDouble(pu);
          double meanLife = ThreadUsage.sum(usage.life, threads) / threads.length;
          boolean tookTurns = load < FULL * meanLife || load > meanLife / FULL;
          double busiest = usage.cpu[ThreadUsage.highest(threads, thread -> usage.cpu[thread])];
          if (ThreadUsage.sum(usage.cpu, threads) >= limits.coreLoad() * busiest && !tookTurns) {
            sharing.add(threads);
          }
        });
    return sharing.toArray();
  }

  double cpu() {
    return demand - wait;
  }

  double waitRatio() {
    return wait / demand;
  }

  /** The part of their CPU time in which they only wait for each other; NaN if unknown. */
  double spinningRatio() {
    return ThreadUsage.sum(workers, groups.usage()::spinning)
        / ThreadUsage.sum(groups.usage().cpu, workers);
  }

  /** They are ranks or members of a team, so the rest of the job waits for them. */
  boolean areCoupled() {
    ProcessInfo process = groups.activity().processOf(worst());
    // Many programs load an OpenMP runtime that they never use, so samples decide where there are
    // any.
    double inOpenMp = groups.usage().sumOfKnown(ThreadCounter.OPENMP, workers);
    boolean team = Double.isNaN(inOpenMp) ? process.hasAnyOf("openmp") : inOpenMp > 0;
    return process.rank() != null
        || process.hasOpenMpVariable()
        || groups.usage().inTeam[worst()]
        || team;
  }

  /** The worker that waited longest. */
  int worst() {
    return ThreadUsage.highest(waiters, waiter -> groups.usage().wait[waiter]);
  }

  /** The workers that competed at one time; a window may hold many more that came and went. */
  int[] atOnce() {
    return groups.usage().aliveWith(workers, worst());
  }

  /** What the workers that can run nowhere else ask for. */
  double confinedDemand() {
    int[] confined = ThreadUsage.filter(workers, worker -> reach(worker).without(pus).isEmpty());
    return measured
        ? ThreadUsage.sum(confined, groups.usage()::demand) / groups.activity().span()
        : demand;
  }

  /**
   * Some worker has a wide mask, but sits on an isolated PU, which the kernel never moves it from.
   */
  boolean isStranded() {
    return Arrays.stream(waiters).anyMatch(worker -> isIsolated(worker) && mask(worker).size() > 1);
  }

  /**
   * The processes that set the waiters' masks, with those masks: from each waiter's process, climb
   * as long as the parent has the same mask.
   */
  Map<ProcessInfo, PuSet> binders() {
    ThreadUsage usage = groups.usage();
    Activity activity = groups.activity();
    var mainThreads = new IntIntHashMap();
    for (int thread : groups.threads()) {
      if (usage.tid[thread] == activity.processOf(thread).pid()) {
        mainThreads.put(usage.tid[thread], thread);
      }
    }
    var binders = new LinkedHashMap<ProcessInfo, PuSet>();
    for (int waiter : waiters) {
      ProcessInfo binder = activity.processOf(waiter);
      // Reused pids could form a cycle, so the climb is bounded.
      for (int climbed = 0; climbed < mainThreads.size(); climbed++) {
        int parent = mainThreads.getOrDefault(binder.parentPid(), -1);
        if (parent < 0 || !mask(waiter).equals(usage.mask[parent])) {
          break;
        }
        binder = activity.processOf(parent);
      }
      binders.merge(binder, mask(waiter), PuSet::or);
    }
    return binders;
  }

  private PuSet reach(int worker) {
    return isIsolated(worker) ? PuSet.only(groups.usage().pu[worker]) : mask(worker);
  }

  private boolean isIsolated(int worker) {
    return groups.activity().allocation().topology().isolated().contains(groups.usage().pu[worker]);
  }

  private PuSet mask(int worker) {
    return measured
        ? Objects.requireNonNullElse(
            groups.usage().mask[worker], groups.activity().allocation().pus())
        : PuSet.only(groups.usage().pu[worker]);
  }
}
