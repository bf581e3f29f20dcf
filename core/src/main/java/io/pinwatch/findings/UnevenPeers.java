package io.pinwatch.findings;

import io.pinwatch.measure.Spreads;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Spread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Peers whose load balance is under the threshold, in a way that costs time.
 *
 * @param useful the spread is of time outside OpenMP and MPI, not of CPU time
 */
record UnevenPeers(Spread spread, boolean useful) {
  private static final double LEAST_GAIN = 0.05;

  /**
   * Null unless the busiest peer is busy, evening out would save 5% of the time, and waiting for a
   * PU does not explain the difference.
   */
  static @Nullable UnevenPeers of(PeerSums peers, Thresholds limits) {
    Spread cpu = peers.getCpu();
    double life = peers.getLife() / cpu.getCount();
    if (cpu.getCount() < 2 || cpu.getMax() < life / 2) {
      return null;
    }
    for (Spread spread : List.of(cpu, peers.getUseful())) {
      if (spread.getCount() == cpu.getCount()
          && Spreads.balance(spread) < limits.loadBalance()
          && spread.getMax() - Spreads.mean(spread) >= LEAST_GAIN * Math.max(life, cpu.getMax())
          && peers.getWait() < Spreads.shortfall(spread) / 2) {
        return new UnevenPeers(spread, !spread.equals(cpu));
      }
    }
    return null;
  }

  FindingDraft draft(Cause cause, boolean timed) {
    return new FindingDraft(cause)
        .evidence(useful ? "useful_load_balance" : "load_balance", Spreads.balance(spread))
        .evidence("peers", spread.getCount())
        .evidence("least_to_most_ratio", spread.getMin() / spread.getMax())
        .wasted(timed ? Spreads.shortfall(spread) : Double.NaN);
  }

  /** Ends a sentence that names the peers. */
  String describe() {
    return " have a load balance of "
        + Phrases.percent(Spreads.balance(spread))
        + (useful ? " outside OpenMP and MPI" : "")
        + ": the least busy does "
        + Phrases.percent(spread.getMin() / spread.getMax())
        + " of the busiest one's work.";
  }

  String gain() {
    return " Even work would take up to "
        + Phrases.percent(1 - Spreads.balance(spread))
        + " less time.";
  }
}
