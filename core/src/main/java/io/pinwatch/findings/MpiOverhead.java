package io.pinwatch.findings;

import io.pinwatch.measure.Spreads;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Step;
import java.util.List;
import java.util.Optional;

/**
 * Fires when all ranks of a step are busy, and even the most useful one spends over half of its
 * time in MPI: {@code stalled} if none does useful work, and {@code communication} if their work is
 * even. A rank that sleeps, as while it writes a checkpoint, is what the others wait for instead.
 */
final class MpiOverhead implements JobRule {
  private static final double BUSY = 0.7;
  // A few samples of a rank that only polls land in the C library, which counts as useful.
  private static final double NO_WORK = 0.02;
  // Uneven ranks are an imbalance only if evening them out gains more than this part of the time.
  private static final double UNEVEN = 0.15;

  @Override
  public Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    for (Step step : job.getStepsList()) {
      PeerSums ranks = step.getRanks();
      int count = ranks.getCpu().getCount();
      double life = ranks.getLife() / count;
      double most = ranks.getUseful().getMax() / life;
      double mean = Spreads.mean(ranks.getUseful()) / life;
      double inMpi = ranks.getMpi() / ranks.getLife();
      if (count < 2
          || !Spreads.knowsUseful(ranks)
          || !UnevenPeers.hasEnoughSamples(ranks)
          || ranks.getCpu().getMin() < BUSY * life
          || ranks.getCpu().getSum() < job.getCpu() / 2
          || !(inMpi > 0.5)
          || most > 0.5
          || most - mean > UNEVEN) {
        continue;
      }
      String who = "The " + count + " ranks" + Phrases.aside(step.getProgram().getLabel());
      boolean stalled = mean < NO_WORK && most < 2 * NO_WORK;
      FindingDraft draft =
          new FindingDraft(stalled ? Cause.STALLED : Cause.COMMUNICATION)
              .evidence("ranks", count)
              .evidence("mpi_ratio", inMpi)
              .evidence("communication_efficiency", most);
      if (stalled) {
        return draft
            .frees(job.getAllocatedCoreSeconds())
            .saying(
                who + " do no useful work: all of them only wait in MPI, as in a deadlock.",
                "See where each rank waits, with `gdb -p PID -batch -ex bt`, and then end the job. Look for a send with no receive, or a collective call that some rank skips.");
      }
      return draft
          .gains(life / (life - Math.min(inMpi, 1 - most) * life), job)
          .saying(
              who
                  + " have even work, but spend "
                  + Phrases.percent(inMpi)
                  + " of their time in MPI.",
              "Give each rank more work between its messages: use fewer ranks or a larger problem, or send fewer and larger messages. The speedup is that of communication which costs nothing.");
    }
    return Optional.empty();
  }
}
