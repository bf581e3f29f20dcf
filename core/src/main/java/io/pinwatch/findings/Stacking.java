package io.pinwatch.findings;

import com.carrotsearch.hppc.IntArrayList;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Oversubscription in a report, which has no waiting times. Fires when workers that stay on one
 * core have the same main PU, and that PU carries 1.5 times the busiest of them. Where times are
 * known, it must also be full for most of their lives, or they may have taken turns by design.
 */
final class Stacking implements NodeRule {
  private static final double FULL = 0.8;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    if (!activity.traits().getWholeRun()) {
      return Optional.empty();
    }
    ThreadUsage usage = groups.usage();
    var byPu = new TreeMap<Integer, IntArrayList>();
    for (int worker :
        ThreadUsage.filter(
            groups.workers(), worker -> usage.offCore[worker] < Migration.OFF_CORE)) {
      byPu.computeIfAbsent(usage.pu[worker], _ -> new IntArrayList()).add(worker);
    }
    byPu.entrySet()
        .removeIf(
            stack ->
                !isStack(
                    stack.getValue().toArray(),
                    activity.load().own().applyAsDouble(stack.getKey()),
                    usage,
                    limits));
    if (byPu.isEmpty()) {
      return Optional.empty();
    }
    int[] stacked =
        byPu.values().stream().flatMapToInt(stack -> Arrays.stream(stack.toArray())).toArray();
    PuSet pus = PuSet.of(byPu.keySet().stream().mapToInt(Integer::intValue).toArray());
    var processes = new LinkedHashSet<ProcessInfo>();
    Arrays.stream(byPu.firstEntry().getValue().toArray())
        .forEach(thread -> processes.add(activity.processOf(thread)));
    boolean everywhere = pus.size() > 1 && pus.size() == activity.allocation().capacity();
    Cause cause =
        everywhere
            ? Cause.TOO_MANY_THREADS
            : processes.size() > 1 ? Cause.OVERLAP : Cause.NARROW_MASK;
    Advice advice = Advice.to(groups, stacked[0]);
    double waitRatio = 1 - (double) pus.size() / stacked.length;
    return new FindingDraft(cause)
        .criticalIf(waitRatio >= limits.waitCritical())
        .evidence("waiting_threads", stacked.length)
        .evidence("shared_pus", pus.size())
        .wasted(ThreadUsage.sum(usage.life, stacked) - ThreadUsage.sum(usage.cpu, stacked))
        .saying(
            stacked.length
                + " threads share "
                + Phrases.pus(pus)
                + ", so each runs about "
                + Phrases.percent(1 - waitRatio)
                + " of the time at most.",
            everywhere
                ? advice.shrink(stacked.length)
                : cause == Cause.OVERLAP ? advice.separate(processes) : advice.widen());
  }

  private static boolean isStack(
      int[] threads, double puLoad, ThreadUsage usage, Thresholds limits) {
    double busiest =
        Arrays.stream(threads).mapToDouble(thread -> usage.cpu[thread]).max().orElse(0);
    double meanLife = ThreadUsage.sum(usage.life, threads) / threads.length;
    boolean tookTurns = puLoad < FULL * meanLife || puLoad > meanLife / FULL;
    return ThreadUsage.sum(usage.cpu, threads) >= limits.coreLoad() * busiest && !tookTurns;
  }
}
