package io.pinwatch.findings;

import io.pinwatch.measure.Spreads;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Spread;
import org.jspecify.annotations.Nullable;

/**
 * Peers whose load balance is under the threshold, in a way that costs time.
 *
 * @param spread of their useful time, or of their CPU time where that is all that is known
 * @param most the busiest one's time, without what chance may have added to it
 * @param threads how many threads each peer has
 */
record UnevenPeers(Spread spread, boolean useful, double most, double threads) {
  /** Says how much the others do beside the busiest. Near 0, the job is in a serial phase. */
  static final String OTHERS_RATIO = "others_to_most_ratio";

  /** With fewer samples for each thread, useful time says nothing. */
  private static final int FEWEST_SAMPLES = 8;

  /**
   * Null unless the busiest peer is busy, evening out would save 5% of the time, and waiting for a
   * PU does not explain the difference.
   */
  static @Nullable UnevenPeers of(
      PeerSums peers, Spread spread, int threadCount, Thresholds limits) {
    Spread cpu = peers.getCpu();
    double life = peers.getLife() / cpu.getCount();
    boolean useful = Spreads.knowsUseful(peers);
    if (spread.getCount() < 2 || cpu.getMax() < life / 2 || (useful && !hasEnoughSamples(peers))) {
      return null;
    }
    double most = useful ? mostWithoutChance(peers, spread) : spread.getMax();
    double gap = most - Spreads.mean(spread);
    boolean costly =
        Spreads.mean(spread) < limits.loadBalance() * most
            && gap >= (1 - 1 / Losses.LEAST_GAIN) * Math.max(life, cpu.getMax())
            && peers.getWait() < gap * spread.getCount() / 2;
    return costly
        ? new UnevenPeers(spread, useful, most, (double) threadCount / cpu.getCount())
        : null;
  }

  static boolean hasEnoughSamples(PeerSums peers) {
    return peers.getSamples() == 0
        || peers.getSamples() >= (long) FEWEST_SAMPLES * peers.getCpu().getCount();
  }

  /** The highest of many sampled shares lies above the truth, by about sqrt(2 ln n) errors. */
  private static double mostWithoutChance(PeerSums peers, Spread useful) {
    if (peers.getSamples() == 0) {
      return useful.getMax();
    }
    double cpu = Math.max(Spreads.mean(peers.getCpu()), useful.getMax());
    double share = useful.getMax() / cpu;
    double samples = (double) peers.getSamples() / peers.getCpu().getCount();
    double error = cpu * Math.sqrt(share * (1 - share) / samples);
    return useful.getMax() - error * Math.sqrt(2 * Math.log(useful.getCount()));
  }

  /** What even work gains in a span of so many seconds, which may be unknown. */
  double speedup(double span) {
    double length = span > 0 ? Math.max(span * threads, most) : most;
    return length / (length - most + Spreads.mean(spread));
  }

  FindingDraft draft(Cause cause) {
    return new FindingDraft(cause)
        .evidence(useful ? "useful_load_balance" : "load_balance", Spreads.balance(spread))
        .evidence("peers", spread.getCount())
        .evidence("least_to_most_ratio", spread.getMin() / spread.getMax())
        .evidence(
            OTHERS_RATIO,
            (spread.getSum() - spread.getMax()) / (spread.getCount() - 1) / spread.getMax());
  }

  /** Ends a sentence that names the peers. */
  static String describe(Spread spread, boolean useful) {
    return " have a "
        + (useful ? "useful " : "")
        + "load balance of "
        + Phrases.percent(Spreads.balance(spread))
        + ": the least busy does "
        + Phrases.percent(spread.getMin() / spread.getMax())
        + " of the busiest one's work.";
  }

  String describe() {
    return describe(spread, useful);
  }
}
