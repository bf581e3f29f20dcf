package io.pinwatch.measure;

import io.pinwatch.regions.RegionTotals;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobTraits;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.RegionSums;
import io.pinwatch.wire.Step;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Adds the measures of nodes up to those of their job. Findings are left to the rules. */
public final class SumMerger {
  /** A task farm has steps without end, and only the largest can matter. */
  public static final int MOST_STEPS = 16;

  private final ActivitySums.Builder total = ActivitySums.newBuilder();
  private final Map<String, Step> steps = new LinkedHashMap<>();

  private SumMerger() {}

  /** For whole runs, where each node's seconds count as they are. */
  public static ActivitySums of(List<ActivitySums> nodes) {
    return add(nodes, _ -> 1);
  }

  /** For windows, which differ in length from node to node and are stretched to the longest. */
  public static ActivitySums ofWindows(List<ActivitySums> nodes) {
    double longest = nodes.stream().mapToDouble(ActivitySums::getWall).max().orElse(0);
    return add(nodes, node -> node.getWall() > 0 ? longest / node.getWall() : 1);
  }

  private static ActivitySums add(
      List<ActivitySums> nodes, ToDoubleFunction<ActivitySums> weights) {
    if (nodes.size() == 1) {
      return nodes.getFirst().toBuilder().clearFindings().build();
    }
    var sums = new SumMerger();
    double busiest =
        nodes.stream()
            .mapToDouble(node -> node.getBusiest() * weights.applyAsDouble(node))
            .max()
            .orElse(0);
    for (ActivitySums node : nodes) {
      double weight = weights.applyAsDouble(node);
      sums.addThreads(node, weight);
      // A node picks its workers by its own busiest thread, which may be a mere helper of the job.
      if (node.getBusiest() * weight >= ThreadGroups.WORKER_SHARE * busiest) {
        sums.addWorkers(node, weight);
      }
    }
    List<RegionSums> regions =
        nodes.stream().filter(ActivitySums::hasRegions).map(ActivitySums::getRegions).toList();
    if (!regions.isEmpty()) {
      sums.total.setRegions(RegionTotals.sideBySide(regions));
    }
    return sums.total
        .setBusiest(busiest)
        .addAllSteps(busiest(List.copyOf(sums.steps.values())))
        .build();
  }

  static List<Step> busiest(List<Step> steps) {
    return steps.size() <= MOST_STEPS
        ? steps
        : steps.stream()
            .sorted(Comparator.comparingDouble(step -> -step.getThreads().getCpu().getSum()))
            .limit(MOST_STEPS)
            .toList();
  }

  private void addThreads(ActivitySums node, double weight) {
    total
        .setNodes(total.getNodes() + node.getNodes())
        .setProcesses(total.getProcesses() + node.getProcesses())
        .setThreads(total.getThreads() + node.getThreads())
        .setAllocatedCores(total.getAllocatedCores() + node.getAllocatedCores())
        .setActivity(add(total.getActivity(), node.getActivity()))
        .setStability(add(total.getStability(), node.getStability()))
        .setTraced(add(total.getTraced(), node.getTraced()))
        .setTraits(add(total.getTraits(), node.getTraits()));
    if (node.hasAllocatedCoreSeconds()) {
      total.setAllocatedCoreSeconds(
          total.getAllocatedCoreSeconds() + node.getAllocatedCoreSeconds() * weight);
    }
    if (node.hasWall()) {
      total.setWall(Math.max(total.getWall(), node.getWall()));
    }
    for (ThreadCounter counter : ThreadCounter.SHOWN) {
      CounterSums.add(
          total,
          counter,
          CounterSums.get(node, counter)
              * (counter.unit == ThreadCounter.Unit.EVENTS ? 1 : weight));
    }
    for (int distance = 0; distance < node.getMovesCount(); distance++) {
      if (distance == total.getMovesCount()) {
        total.addMoves(0);
      }
      total.setMoves(distance, total.getMoves(distance) + node.getMoves(distance));
    }
  }

  private void addWorkers(ActivitySums node, double weight) {
    total
        .setWorkers(total.getWorkers() + node.getWorkers())
        .setDemand(total.getDemand() + node.getDemand() * weight)
        .setWaiting(add(total.getWaiting(), node.getWaiting()))
        .setPinned(add(total.getPinned(), node.getPinned()))
        .setMoving(add(total.getMoving(), node.getMoving()));
    if (node.getTeam().getCpu().getSum() * weight > total.getTeam().getCpu().getSum()) {
      total
          .setTeam(Spreads.add(PeerSums.getDefaultInstance(), node.getTeam(), weight))
          .setProgram(node.getProgram());
    }
    for (Step step : node.getStepsList()) {
      Step sum = steps.getOrDefault(step.getName(), Step.getDefaultInstance());
      boolean busier =
          Spreads.work(step.getRanks()).getMax() * weight > Spreads.work(sum.getRanks()).getMax();
      steps.put(
          step.getName(),
          step.toBuilder()
              .setUsefulOfOthers(
                  Spreads.add(sum.getUsefulOfOthers(), step.getUsefulOfOthers(), weight))
              .setThreads(Spreads.add(sum.getThreads(), step.getThreads(), weight))
              .setRanks(Spreads.add(sum.getRanks(), step.getRanks(), weight))
              .setBusiestRank(busier ? step.getBusiestRank() : sum.getBusiestRank())
              .build());
    }
  }

  private static Fraction add(Fraction a, Fraction b) {
    return Fraction.newBuilder()
        .setPart(a.getPart() + b.getPart())
        .setWhole(a.getWhole() + b.getWhole())
        .build();
  }

  /** What holds for one node holds for the job: merging keeps every value that is set. */
  private static JobTraits add(JobTraits a, JobTraits b) {
    return a.toBuilder().mergeFrom(b).build();
  }
}
