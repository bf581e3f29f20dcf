package io.pinwatch.findings;

import io.pinwatch.advice.JobAdvice;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.Spreads;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.PeerSums;
import java.util.List;
import java.util.Optional;

/**
 * Fires when the peers of a batch job or a whole run ask for a PU under half of their lives while
 * half of its cores idle ({@code blocked}), or under half of their processes' lives because they
 * start late ({@code late-start}).
 */
final class LowActivity implements JobRule {
  @Override
  public Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    PeerSums peers = MetricsCalculator.mainPeers(job);
    int count = peers.getCpu().getCount();
    if (!(job.getTraits().getWholeRun() || Schedulers.isBatch(job.getTraits().getScheduler()))
        || count < 2
        || peers.getLife() == 0) {
      return Optional.empty();
    }
    double demand = peers.getCpu().getSum() + peers.getWait();
    double active = demand / peers.getLife();
    double absent = 1 - peers.getLife() / peers.getProcessLife();
    // Where one peer is busy, the others wait for it, which is imbalance.
    boolean paced =
        peers.getCpu().getMax() >= limits.activity() * peers.getLife() / count
            && Spreads.balance(peers.getCpu()) < limits.loadBalance();
    // A large pool of resting threads may well fill a small allocation.
    double idle = job.getAllocatedCoreSeconds() - job.getCpu();
    if (active < limits.activity() && !paced && idle >= job.getCpu()) {
      return draft(Cause.BLOCKED, peers, active)
          .frees(Math.min(idle, peers.getLife() - demand))
          .saying(
              count
                  + " threads"
                  + Phrases.aside(job.getProgram().getLabel())
                  + " are active for only "
                  + Phrases.percent(active)
                  + " of their lives, and sleep on locks, I/O or messages for the rest."
                  + (absent > 0.25
                      ? " They are also absent for " + Phrases.percent(absent) + " of the run."
                      : ""),
              "Find what they sleep on, with `perf record -e sched:sched_switch -g` or `strace -f -c -w`. Until then, about "
                  + Phrases.count(Math.ceil(active * count), "core")
                  + " would do the same work.");
    } else if (active >= limits.activity()
        && demand / peers.getProcessLife() < limits.activity()
        && absent > 0.25) {
      return draft(Cause.LATE_START, peers, demand / peers.getProcessLife())
          .evidence("absent_ratio", absent)
          .frees(peers.getProcessLife() - peers.getLife())
          .saying(
              count
                  + " threads exist for only "
                  + Phrases.percent(1 - absent)
                  + " of the run; their cores idle while one thread works alone.",
              "Parallelise the serial phase, or run it as a job of its own on one core"
                  + new JobAdvice(job).howToChain()
                  + ".");
    }
    return Optional.empty();
  }

  private static FindingDraft draft(Cause cause, PeerSums peers, double active) {
    return new FindingDraft(cause)
        .evidence("active_ratio", active)
        .evidence("peers", peers.getCpu().getCount());
  }
}
