package io.pinwatch.findings;

import com.carrotsearch.hppc.IntIntHashMap;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The workers that compete for the PUs on which some of them wait, and what they ask for, in PUs.
 */
final class ContendingThreads {
  final ThreadGroups groups;
  private final int[] waiters;
  private final int[] workers;
  final PuSet pus;
  final double wait;
  final double demand;

  /** Null if no worker waits for at least the given part of its time. */
  static @Nullable ContendingThreads of(ThreadGroups groups, double waitRatio) {
    ThreadUsage usage = groups.usage();
    int[] waiters =
        ThreadUsage.filter(
            groups.workers(),
            worker ->
                usage.wait[worker] >= waitRatio * usage.demand(worker) && usage.wait[worker] > 0);
    return waiters.length == 0 ? null : new ContendingThreads(groups, waiters);
  }

  private ContendingThreads(ThreadGroups groups, int[] waiters) {
    ThreadUsage usage = groups.usage();
    this.groups = groups;
    this.waiters = waiters;
    this.pus =
        Arrays.stream(waiters).mapToObj(this::reach).distinct().reduce(PuSet.EMPTY, PuSet::or);
    this.workers =
        ThreadUsage.filter(
            groups.workers(), worker -> reach(worker).intersects(pus) && usage.wait[worker] >= 0);
    this.wait = ThreadUsage.sum(usage.wait, workers) / groups.activity().span();
    this.demand = wait + ThreadUsage.sum(usage.cpu, workers) / groups.activity().span();
  }

  double cpu() {
    return demand - wait;
  }

  /** The worker that waited longest. */
  int worst() {
    return Arrays.stream(waiters)
        .boxed()
        .max(Comparator.comparingDouble(waiter -> groups.usage().wait[waiter]))
        .orElseThrow();
  }

  /** The workers that competed at one time; a window may hold many more that came and went. */
  int[] atOnce() {
    return groups.usage().aliveWith(workers, worst());
  }

  double waitRatio() {
    return wait / demand;
  }

  /** What the workers that can run nowhere else ask for. */
  double confinedDemand() {
    return Arrays.stream(workers)
            .filter(worker -> reach(worker).without(pus).isEmpty())
            .mapToDouble(groups.usage()::demand)
            .sum()
        / groups.activity().span();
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
      for (int steps = 0; steps < mainThreads.size(); steps++) {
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
    return Objects.requireNonNullElse(
        groups.usage().mask[worker], groups.activity().allocation().pus());
  }
}
