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
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Fires when a parent that mostly waits has workers of its own name, some of which stand idle or
 * have ended beside free cores while one is busy, and their work so far is uneven. The last tasks
 * of a long pool hardly change its balance, and raise nothing.
 */
final class PoolImbalance implements NodeRule {
  private static final double BUSY = 0.7;
  private static final double IDLE = 0.1;

  private static final long TOGETHER_MILLIS = 500;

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
    double[] cpu = new double[activity.processes().size()];
    for (int thread : groups.threads()) {
      cpu[usage.process[thread]] += usage.cpu[thread];
    }
    int busy = usage.process[groups.mainWorker()];
    if (cpu[busy] < BUSY * span || cpu[activity.processes().lastIndexOf(parent)] > cpu[busy] / 3) {
      return Optional.empty();
    }
    double[] cpuSoFar = activity.cpuSoFar().get();
    int[] pool =
        IntStream.range(0, cpu.length)
            .filter(
                index -> {
                  ProcessInfo other = activity.processes().get(index);
                  // A helper, such as Python's resource tracker, has the same name but neither
                  // works nor is a fork.
                  boolean works =
                      (other.forked() && busiest.forked())
                          || cpuSoFar[index] >= Math.min(1, IDLE * cpuSoFar[busy]);
                  boolean together =
                      cpu[index] > 0
                          || Math.abs(other.startMillis() - busiest.startMillis())
                              <= TOGETHER_MILLIS;
                  return works
                      && together
                      && other.parentPid() == parent.pid()
                      && other.name().equals(busiest.name());
                })
            .toArray();
    Spread now = Spreads.of(pool.length, i -> cpu[pool[i]]);
    Spread soFar = Spreads.of(pool.length, i -> cpuSoFar[pool[i]]);
    int cores = Math.min(pool.length, activity.allocation().cores());
    double speedup = cores * now.getMax() / now.getSum();
    if (pool.length < 2
        || !(Spreads.balance(soFar) < limits.loadBalance())
        || 1 / speedup >= limits.loadBalance()) {
      return Optional.empty();
    }
    return new FindingDraft(Cause.POOL)
        .evidence("peers", pool.length)
        .evidence("load_balance", Spreads.balance(soFar))
        .gains(speedup, Math.max(cores, groups.grantedCores()) * span)
        .saying(
            "The "
                + pool.length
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
