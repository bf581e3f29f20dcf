package io.pinwatch.live.node;

import io.pinwatch.findings.Rules;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.NodeLoad;
import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.regions.RegionTotals;
import io.pinwatch.run.Neighbour;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.JobTraits;
import io.pinwatch.wire.RegionSums;
import io.pinwatch.wire.WindowSummary;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Measures a job on a node, over its whole run or a part of its window, and has the rules judge it.
 */
public final class UsageEvaluator {

  private static final double NEVER_RESTS = 0.95;

  private final JobUsage jobUsage;
  private final ThreadTotals totals;

  private final BiFunction<Intervals, PuSet, List<Neighbour>> neighbours;

  UsageEvaluator(JobUsage jobUsage) {
    this(jobUsage, (_, _) -> List.of());
  }

  UsageEvaluator(JobUsage jobUsage, BiFunction<Intervals, PuSet, List<Neighbour>> neighbours) {
    this.jobUsage = jobUsage;
    this.neighbours = neighbours;
    this.totals = jobUsage.totals;
  }

  public ThreadGroups whole() {
    ThreadUsage usage = totals.wholeLives(totals.livingFrom(0), jobUsage.since);
    double end = 0;
    for (int thread = 0; thread < usage.size; thread++) {
      end = Math.max(end, usage.start[thread] + usage.life[thread]);
    }
    double unseen = Math.max(0, jobUsage.cpu - jobUsage.threadCpu) / 1000;
    return groups(
        usage,
        end,
        new NodeLoad(_ -> 0, _ -> 0, unseen, List.of(), Map.of(), _ -> List.of()),
        jobUsage.regions.whole());
  }

  public ActivitySums measure(ThreadGroups whole) {
    ActivitySums.Builder listed =
        new SumCalculator(whole)
            .ofNode()
            .setTraced(
                Fraction.newBuilder()
                    .setPart(jobUsage.traced / 1000)
                    .setWhole(Math.max(jobUsage.threadCpu, (double) jobUsage.cpu) / 1000));
    RegionSums inRegions = jobUsage.regions.whole().sums();
    if (inRegions.getElapsed() > 0) {
      listed.setRegions(inRegions);
    }
    if (jobUsage.traced > 0) {
      Arrays.stream(jobUsage.moves).forEach(listed::addMoves);
    }
    return totals.folded().getThreads() == 0
        ? listed.build()
        : SumMerger.of(List.of(listed.build(), totals.folded()));
  }

  /** What is to be kept of threads that leave the thread totals. */
  ActivitySums sumsOf(int[] rows) {
    ThreadGroups groups =
        groups(
            totals.wholeLives(rows, jobUsage.since),
            Double.NaN,
            NodeLoad.alone(_ -> 0),
            RegionSpan.NONE);
    return new SumCalculator(groups)
        .ofNode()
        .clearNodes()
        .clearAllocatedCores()
        .clearAllocatedCoreSeconds()
        .clearProgram()
        .clearWorkers()
        .clearTeam()
        .clearSteps()
        .clearTraits()
        .build();
  }

  /** The rolling window and its recent part; null while the window is empty. */
  @Nullable WindowSummary judge(long recentMillis, Thresholds limits) {
    jobUsage.window.setLength(Math.round(limits.windowSeconds() * 1000));
    Intervals window = jobUsage.window.toJudge();
    return window == null
        ? null
        : WindowSummary.newBuilder()
            .setAge(jobUsage.age())
            .setWindow(judge(window, limits))
            .setRecent(judge(window.last(recentMillis), limits))
            .build();
  }

  private ActivitySums judge(Intervals intervals, Thresholds limits) {
    RegionSpan regions = intervals.regions();
    ActivitySums.Builder measures = Rules.onNode(over(intervals, regions), limits);
    if (regions.sums().getElapsed() > 0) {
      measures.setRegions(RegionTotals.costliest(regions.sums()));
    }
    for (int distance = 0; jobUsage.traced > 0 && distance < jobUsage.moves.length; distance++) {
      int index = distance;
      measures.addMoves(intervals.sum(interval -> interval.moves[index]));
    }
    return measures.build();
  }

  /** The threads over the rolling window; null if that is empty. */
  public @Nullable ThreadGroups rolling() {
    Intervals window = jobUsage.window.toShow();
    return window == null ? null : over(window, window.regions());
  }

  public ThreadTotals totals() {
    return totals;
  }

  /** Each OpenMP thread's number in its team, by its id. */
  public Map<Integer, Integer> ompThreads() {
    return jobUsage.regions.threadNumbers();
  }

  public String node() {
    return jobUsage.frame.getNode();
  }

  public String pod() {
    return jobUsage.job.getPod();
  }

  private ThreadGroups over(Intervals intervals, RegionSpan regions) {
    return groups(
        intervals.usage(totals, totals.livingFrom(intervals.from())),
        intervals.seconds(),
        intervals.load(
            jobUsage.allocation().topology(),
            jobUsage.job.getMemoryBytesMap(),
            pus -> neighbours.apply(intervals, pus)),
        regions);
  }

  private ThreadGroups groups(ThreadUsage usage, double span, NodeLoad load, RegionSpan inRegions) {
    JobSample job = jobUsage.job;
    var traits =
        JobTraits.newBuilder()
            .setSchedulerValue(job.getIdentity().getSchedulerValue())
            .setGrantUnknown(jobUsage.allocation().grant() == Allocation.Grant.UNKNOWN)
            .setCpusPerCore(jobUsage.allocation().cpusPerCore())
            .setGpu(job.getHoldsGpu())
            .setSuspended(job.getSuspended())
            .setDeclaredNodes(job.getDeclaredNodes());
    boolean compute =
        job.getIdentity().getChosen() || Schedulers.isBatch(job.getIdentity().getScheduler());
    boolean teamAtWork = !inRegions.atWork().isEmpty();
    traits.setOpenmp(teamAtWork);
    var processes = new BitSet();
    for (int thread = 0; thread < usage.size; thread++) {
      if (thread == 0 || usage.process[thread] != usage.process[thread - 1]) {
        processes.set(usage.process[thread]);
      }
      usage.inTeam[thread] = teamAtWork && inRegions.atWork().contains(usage.tid[thread]);
      compute = compute || usage.demand(thread) >= NEVER_RESTS * span;
    }
    totals.processTable().describe(processes, traits.setCompute(compute));
    return ThreadGroups.of(
        new Activity(
            traits.build(),
            jobUsage.allocation(),
            span,
            true,
            totals.processTable().members(),
            usage,
            load,
            totals::cpuByProcess));
  }
}
