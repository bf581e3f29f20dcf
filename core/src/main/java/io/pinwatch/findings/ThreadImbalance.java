package io.pinwatch.findings;

import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.Team;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.PeerSums;
import java.util.Optional;

/**
 * Fires when the threads of one team are {@link UnevenPeers uneven}, and names the worst team. More
 * threads than cores may well be uneven, as long as they fill the cores.
 */
final class ThreadImbalance implements NodeRule {
  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    var calculator = new SumCalculator(groups);
    double span = groups.activity().span();
    int cores = groups.grantedCores();
    Team worstTeam = null;
    UnevenPeers worst = null;
    for (Team team : groups.teams()) {
      double filled = ThreadUsage.sum(team.members(), groups.usage()::work) / span / cores;
      // Go moves its work from thread to thread, so their balance says nothing.
      if (team.members().length > 1
          && !team.process().hasAnyOf("go")
          && !(filled >= limits.loadBalance())) {
        PeerSums peers = calculator.peers(team.members());
        UnevenPeers uneven =
            UnevenPeers.of(peers, Spreads.work(peers), team.members().length, limits);
        if (uneven != null && (worst == null || uneven.speedup(span) > worst.speedup(span))) {
          worst = uneven;
          worstTeam = team;
        }
      }
    }
    if (worst == null || worstTeam == null) {
      return Optional.empty();
    }
    boolean openMp =
        groups.activity().traits().getOpenmp()
            || groups.usage().sumOfKnown(ThreadCounter.OPENMP, worstTeam.members()) > 0;
    return worst
        .draft(Cause.THREADS)
        .gains(worst.speedup(span), groups)
        .saying(
            "The "
                + worstTeam.members().length
                + " threads of "
                + worstTeam.process().label()
                + worst.describe(),
            openMp
                ? "Share the work out as it goes: `schedule(dynamic)` on the loop, or `OMP_SCHEDULE=dynamic` if it has `schedule(runtime)`. `pinwatch run --regions` names the region."
                : "Split the work evenly among the threads, or let them take it from a shared queue (in OpenMP, `schedule(dynamic)`).");
  }
}
