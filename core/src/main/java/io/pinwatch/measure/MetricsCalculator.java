package io.pinwatch.measure;

import io.pinwatch.regions.Efficiencies;
import io.pinwatch.run.Counters;
import io.pinwatch.run.Metrics;
import io.pinwatch.topology.Distance;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Step;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns sums into the figures that users see. */
public final class MetricsCalculator {
  private MetricsCalculator() {}

  public static Metrics of(ActivitySums sums) {
    if (sums.getThreads() == 0) {
      return Metrics.NONE;
    }
    PeerSums peers = mainPeers(sums);
    // Several workers of which none is another's peer have no balance; a lone one is even.
    boolean comparable = peers.getCpu().getCount() > 1 || sums.getWorkers() == 1;
    Efficiencies openMp = Efficiencies.of(sums.getRegions());
    Double usefulBalance =
        sums.hasRegions()
            ? openMp.loadBalance()
            : comparable ? known(Spreads.balance(peers.getUseful())) : null;
    // A script's other commands, and a launcher's own start, are no part of the peers' span.
    double span =
        peers.getProcessLife() > 0
            ? peers.getProcessLife() / peers.getCpu().getCount()
            : sums.getWall();
    Double communication =
        comparable && peers.getUseful().getCount() > 0 && span > 0
            ? Math.min(1, peers.getUseful().getMax() / span)
            : null;
    return new Metrics(
        sums.getNodes() == 0 ? null : sums.getNodes(),
        sums.getProcesses(),
        sums.getThreads(),
        sums.hasCpu() || sums.getWorkers() > 0 ? Integer.valueOf(sums.getWorkers()) : null,
        sums.hasWall() ? sums.getWall() : null,
        Counters.of(counter -> CounterSums.get(sums, counter)),
        sums.hasAllocatedCoreSeconds() ? sums.getAllocatedCoreSeconds() : null,
        comparable ? known(Spreads.balance(peers.getCpu())) : null,
        ratio(sums.getActivity()),
        ratio(sums.getStability()),
        sums.hasCpu() ? known(sums.getCpu() / sums.getWall()) : null,
        ratio(sums.getWaiting()),
        ratio(sums.getPinned()),
        known(sums.getMoving().getPart() / sums.getMoving().getWhole()),
        byDistance(sums),
        usefulBalance,
        communication,
        usefulBalance == null || communication == null ? null : usefulBalance * communication,
        openMp.serialShare(),
        openMp.serial(),
        openMp.region());
  }

  /** The peers that used most CPU time: the threads of a step's ranks, or else one team. */
  public static PeerSums mainPeers(ActivitySums sums) {
    PeerSums main = sums.getTeam();
    for (Step step : sums.getStepsList()) {
      if (step.getThreads().getCpu().getSum() >= main.getCpu().getSum()) {
        main = step.getThreads();
      }
    }
    return main;
  }

  public static @Nullable Double known(double value) {
    return Double.isFinite(value) ? value : null;
  }

  private static @Nullable Double ratio(Fraction fraction) {
    return fraction.getWhole() > 0 ? Math.min(1, fraction.getPart() / fraction.getWhole()) : null;
  }

  private static Map<String, Long> byDistance(ActivitySums sums) {
    var moves = new LinkedHashMap<String, Long>();
    for (int distance = 0; distance < sums.getMovesCount(); distance++) {
      moves.put(Distance.ALL.get(distance).id(), sums.getMoves(distance));
    }
    return moves;
  }
}
