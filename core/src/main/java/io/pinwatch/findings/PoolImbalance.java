package io.pinwatch.findings;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Application;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.wire.Spread;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * Fires when a parent that mostly waits has workers of its own name, some of which stand idle
 * beside free cores while one is busy, and their work so far is uneven. The last tasks of a long
 * pool hardly change its balance, and raise nothing.
 */
final class PoolImbalance implements NodeRule {
  private static final double BUSY = 0.7;
  private static final double IDLE = 0.1;

  /** A worker process, with its CPU time in the span and so far. */
  private record Worker(ProcessInfo process, double cpu, double cpuSoFar) {}

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    ThreadUsage usage = groups.usage();
    ProcessInfo busiest = activity.processOf(groups.mainWorker());
    double span = activity.span();
    if (busiest.rank() != null
        || ThreadUsage.sum(usage.cpu, groups.workers())
            > (activity.allocation().cores() - Rules.STEADY_DEMAND) * span) {
      return Optional.empty();
    }
    ProcessInfo parent = activity.parentOf(busiest);
    if (parent == null
        || !parent.name().equals(busiest.name())
        || Application.of(parent).processes.isEmpty()) {
      return Optional.empty();
    }
    var byPid = new HashMap<Integer, Worker>();
    for (int thread : usage.aliveWith(groups.threads(), groups.mainWorker())) {
      ProcessInfo process = activity.processOf(thread);
      byPid.merge(
          process.pid(),
          new Worker(process, usage.cpu[thread], usage.cpuSoFar[thread]),
          (a, b) -> new Worker(process, a.cpu + b.cpu, a.cpuSoFar + b.cpuSoFar));
    }
    Worker busy = byPid.get(busiest.pid());
    Worker waiting = byPid.get(parent.pid());
    if (busy == null || busy.cpu < BUSY * span || (waiting != null && waiting.cpu > busy.cpu / 3)) {
      return Optional.empty();
    }
    // A helper, such as Python's resource tracker, has the same name but neither works nor is a
    // fork.
    List<Worker> pool =
        byPid.values().stream()
            .filter(
                worker ->
                    worker.process.parentPid() == parent.pid()
                        && worker.process.name().equals(busiest.name()))
            .filter(
                worker ->
                    (worker.process.forked() && busiest.forked())
                        || worker.cpuSoFar >= Math.min(1, IDLE * busy.cpuSoFar))
            .toList();
    Spread now = Spreads.of(pool.size(), i -> pool.get(i).cpu);
    Spread soFar = Spreads.of(pool.size(), i -> pool.get(i).cpuSoFar);
    int cores = Math.min(pool.size(), activity.allocation().cores());
    double speedup = cores * now.getMax() / now.getSum();
    if (pool.size() < 2
        || !(Spreads.balance(soFar) < limits.loadBalance())
        || 1 / speedup >= limits.loadBalance()) {
      return Optional.empty();
    }
    return new FindingDraft(Cause.POOL)
        .evidence("peers", pool.size())
        .evidence("load_balance", Spreads.balance(soFar))
        .gains(speedup, Math.max(cores, groups.grantedCores()) * span)
        .saying(
            "The "
                + pool.size()
                + " workers of "
                + parent.label()
                + UnevenPeers.describe(soFar, false)
                + " Some stand idle while others work.",
            "Hand the tasks out one at a time, the longest first: "
                + (Application.of(parent) == Application.R
                    ? "`mc.preschedule=FALSE`, or `parLapplyLB`"
                    : "`chunksize=1`")
                + ". If one task is most of the work, split it.");
  }
}
