package io.pinwatch.findings;

import com.carrotsearch.hppc.DoubleArrayList;
import io.pinwatch.measure.Spreads;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Spread;
import io.pinwatch.wire.Step;
import java.util.List;
import java.util.Optional;

/**
 * Fires when the ranks of one step are {@link UnevenPeers uneven}. The cause is {@code nodes} when
 * the nodes' mean ranks are uneven too and there are more ranks than nodes, else {@code ranks}.
 */
final class RankImbalance implements JobRule {
  @Override
  public Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    for (Step step : job.getStepsList()) {
      UnevenPeers uneven = UnevenPeers.of(step.getRanks(), limits);
      if (uneven == null) {
        continue;
      }
      Spread byNode = byNode(step.getName(), nodes, job.getTraits().getWholeRun());
      var advice = new JobAdvice(job.getTraits());
      if (byNode.getCount() > 1
          && byNode.getCount() < uneven.spread().getCount()
          && Spreads.balance(byNode) < limits.loadBalance()) {
        return uneven
            .draft(Cause.NODES, job.hasCpu())
            .evidence("nodes", byNode.getCount())
            .saying(
                "The ranks of "
                    + byNode.getCount()
                    + " nodes"
                    + new UnevenPeers(byNode, false).describe(),
                advice.evenOutNodes() + uneven.gain());
      }
      return uneven
          .draft(Cause.RANKS, job.hasCpu())
          .saying(
              "The "
                  + uneven.spread().getCount()
                  + " ranks"
                  + uneven.describe()
                  + (uneven.useful() ? "" : " Rank " + step.getBusiestRank() + " is the busiest."),
              "Give each rank the same amount of work, by changing how the input is split among them."
                  + uneven.gain());
    }
    return Optional.empty();
  }

  private static Spread byNode(String name, List<ActivitySums> nodes, boolean wholeRun) {
    var means = new DoubleArrayList();
    for (ActivitySums node : nodes) {
      for (Step step : node.getStepsList()) {
        if (step.getName().equals(name)) {
          means.add(Spreads.mean(step.getRanks().getCpu()) / (wholeRun ? 1 : node.getWall()));
        }
      }
    }
    return Spreads.of(means.size(), means::get);
  }
}
