package io.pinwatch.findings;

import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Measurer;
import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.Team;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import java.util.Optional;

/** Fires when the threads of one team are {@link Unevenness uneven}, and names the worst team. */
final class ThreadImbalance implements NodeRule {
  @Override
  public Optional<Finding> judge(Crew crew, Thresholds limits) {
    var measurer = new Measurer(crew);
    Team worstTeam = null;
    Unevenness worst = null;
    double wasted = 0;
    for (Team team : crew.teams()) {
      Unevenness uneven =
          team.members().length < 2 ? null : Unevenness.of(measurer.peers(team.members()), limits);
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
    boolean timed = crew.activity().timed();
    return worst
        .draft(Cause.THREADS, timed)
        .wasted(timed ? wasted : Double.NaN)
        .saying(
            "The "
                + worstTeam.members().length
                + " threads of "
                + worstTeam.process().label()
                + worst.describe(),
            Advice.to(crew, worstTeam.members()[0]).evenOutThreads() + worst.gain());
  }
}
