package io.pinwatch.findings;

import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.Team;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import java.util.Optional;

/** Fires when the threads of one team are {@link UnevenPeers uneven}, and names the worst team. */
final class ThreadImbalance implements NodeRule {
  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    var calculator = new SumCalculator(groups);
    Team worstTeam = null;
    UnevenPeers worst = null;
    double wasted = 0;
    for (Team team : groups.teams()) {
      UnevenPeers uneven =
          team.members().length < 2
              ? null
              : UnevenPeers.of(calculator.peers(team.members()), limits);
      if (uneven != null) {
        wasted += Spreads.shortfall(uneven.spread());
        if (worst == null
            || Spreads.shortfall(uneven.spread()) > Spreads.shortfall(worst.spread())) {
          worst = uneven;
          worstTeam = team;
        }
      }
    }
    if (worst == null || worstTeam == null) {
      return Optional.empty();
    }
    boolean timed = groups.activity().timed();
    return worst
        .draft(Cause.THREADS, timed)
        .wasted(timed ? wasted : Double.NaN)
        .saying(
            "The "
                + worstTeam.members().length
                + " threads of "
                + worstTeam.process().label()
                + worst.describe(),
            Advice.to(groups, worstTeam.members()[0]).evenOutThreads() + worst.gain());
  }
}
