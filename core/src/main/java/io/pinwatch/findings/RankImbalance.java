package io.pinwatch.findings;

import io.pinwatch.advice.JobAdvice;
import io.pinwatch.measure.Application;
import io.pinwatch.measure.Spreads;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Spread;
import io.pinwatch.wire.Step;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Fires when the ranks of one step are {@link UnevenPeers uneven}. The cause is {@code nodes} when
 * the nodes' mean ranks are uneven too and there are more ranks than nodes, else {@code ranks}.
 *
 * <p>A rank 0 with almost no work may only deal it out, and is then left out of the balance. Beside
 * a single other rank, that cannot be told from a fault, and gives only information.
 */
final class RankImbalance implements JobRule {
  private static final double COORDINATOR_SHARE = 0.05;

  /** These give every rank a part of the model. */
  private static final Set<Application> WITHOUT_COORDINATOR =
      EnumSet.of(Application.LAMMPS, Application.GROMACS);

  private final List<String> nodeNames;

  /** The names are in the order of the nodes that it will judge. */
  RankImbalance(List<String> nodeNames) {
    this.nodeNames = nodeNames;
  }

  @Override
  public Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    return job.getStepsList().stream()
        .flatMap(step -> judge(step, job, nodes, limits).stream())
        .min(Finding.WORST_FIRST);
  }

  private Optional<Finding> judge(
      Step step, ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    boolean coordinated = hasCoordinator(step);
    Spread spread =
        coordinated && step.getUsefulOfOthers().getCount() > 1
            ? step.getUsefulOfOthers()
            : Spreads.work(step.getRanks());
    UnevenPeers uneven =
        UnevenPeers.of(step.getRanks(), spread, step.getThreads().getCpu().getCount(), limits);
    if (uneven == null) {
      return Optional.empty();
    }
    var advice = new JobAdvice(job);
    String program = Phrases.aside(step.getProgram().getLabel());
    if (coordinated && step.getUsefulOfOthers().getCount() == 1) {
      return uneven
          .draft(Cause.RANKS)
          .severity(Severity.INFO)
          .saying(
              "Rank 0" + program + " does almost no work, and waits for the other rank.",
              "If it only deals out work, more ranks make it matter less. Otherwise: "
                  + advice.evenOutRanks(step));
    }
    double speedup = uneven.speedup(job.getWall());
    Map<String, Double> means = byNode(step, job, nodes, Spreads::mean);
    Spread byNode = spreadOf(means);
    if (byNode.getCount() > 1
        && byNode.getCount() < spread.getCount()
        && Spreads.balance(byNode) < limits.loadBalance()) {
      return uneven
          .draft(Cause.NODES)
          .gains(speedup, job)
          .evidence("nodes", byNode.getCount())
          .saying(
              "The ranks"
                  + program
                  + " of "
                  + byNode.getCount()
                  + " nodes"
                  + UnevenPeers.describe(byNode, uneven.useful())
                  + " Node "
                  + busiest(means)
                  + " is the busiest.",
              advice.evenOutNodes())
          .map(finding -> finding.withBusiestNode(busiest(means)));
    }
    // Rank 0 often has extra work, which says nothing about its node.
    String node =
        means.size() > 1 && step.getBusiestRank() != 0
            ? busiest(byNode(step, job, nodes, Spread::getMax))
            : null;
    return uneven
        .draft(Cause.RANKS)
        .gains(speedup, job)
        .saying(
            "The "
                + spread.getCount()
                + " ranks"
                + program
                + uneven.describe()
                + " Rank "
                + step.getBusiestRank()
                + (node == null ? "" : ", on node " + node + ",")
                + " is the busiest.",
            advice.evenOutRanks(step))
        .map(finding -> finding.withBusiestNode(node));
  }

  private static boolean hasCoordinator(Step step) {
    Spread all = step.getRanks().getUseful();
    Spread others = step.getUsefulOfOthers();
    return Spreads.knowsUseful(step.getRanks())
        && others.getCount() == all.getCount() - 1
        && all.getSum() - others.getSum() < COORDINATOR_SHARE * Spreads.mean(others)
        && !WITHOUT_COORDINATOR.contains(Application.named(step.getProgram().getApplication()));
  }

  private static Spread spreadOf(Map<String, Double> byNode) {
    List<Double> values = List.copyOf(byNode.values());
    return Spreads.of(values.size(), values::get);
  }

  private static String busiest(Map<String, Double> byNode) {
    return Collections.max(byNode.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** Windows differ in length from node to node, so their rates are compared. */
  private Map<String, Double> byNode(
      Step wanted, ActivitySums job, List<ActivitySums> nodes, ToDoubleFunction<Spread> work) {
    var rates = new LinkedHashMap<String, Double>();
    for (int i = 0; i < nodes.size(); i++) {
      double span = job.getTraits().getWholeRun() ? 1 : nodes.get(i).getWall();
      for (Step step : nodes.get(i).getStepsList()) {
        if (step.getName().equals(wanted.getName())) {
          rates.merge(
              nodeNames.get(i),
              work.applyAsDouble(Spreads.work(step.getRanks())) / span,
              Math::max);
        }
      }
    }
    return rates;
  }
}
