package io.pinwatch.findings;

import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Usage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * Fires when a busy worker changes core 5 times a second although its mask is one core ({@code
 * rebinding}), or when busy peers that do not wait change core that often, or NUMA node once a
 * second ({@code unpinned}). Hops between SMT siblings do not count.
 *
 * <p>A report has no counts: there it fires when the peers spend 10% of their time off their main
 * cores. Where it does not say which PUs form a core, that is only a hint, and so are stays much
 * shorter than the CPU time where it has no PU data.
 */
final class Migration implements NodeRule {
  static final double OFF_CORE = 0.1;
  private static final double NUMA_CHANGES = 1;
  private static final String MAYBE_SIBLINGS =
      " The report does not tell whether they change core or only hop between SMT siblings.";

  @Override
  public Optional<Finding> judge(Crew crew, Thresholds limits) {
    if (crew.activity().traits().getReport()) {
      return reported(crew);
    }
    Usage usage = crew.usage();
    // A thread that lives for moments makes a high rate out of a single move.
    double shortLife = crew.activity().span() / 2;
    IntPredicate steady = worker -> usage.isBusy(worker) && usage.life[worker] >= shortLife;
    if (Usage.sum(usage.coreChanges, crew.workers()) == 0) {
      return Optional.empty();
    }
    int[] rebound =
        Usage.filter(
            crew.workers(),
            steady.and(
                worker ->
                    isPinned(crew, worker)
                        && usage.coreChanges[worker] >= limits.coreChanges() * usage.life[worker]));
    if (rebound.length > 0) {
      return moving(
          Cause.REBINDING,
          rebound,
          usage,
          " although bound to one core at any moment: something keeps changing the affinity.",
          Advice.to(crew, rebound[0]).bindOnce());
    }
    int[] peers = Usage.filter(crew.peers(), steady.and(worker -> !isPinned(crew, worker)));
    double life = Usage.sum(usage.life, peers);
    boolean often =
        Usage.sum(usage.coreChanges, peers) >= limits.coreChanges() * life
            || Usage.sum(usage.numaChanges, peers) >= NUMA_CHANGES * life;
    double wait = Usage.sum(usage.wait, peers);
    if (peers.length == 0
        || !often
        || wait >= limits.waitWarning() * (wait + Usage.sum(usage.cpu, peers))) {
      return Optional.empty();
    }
    return moving(
        Cause.UNPINNED,
        peers,
        usage,
        ", leaving warm caches behind: nothing binds them.",
        Advice.to(crew, peers[0]).pin());
  }

  private static Optional<Finding> moving(
      Cause cause, int[] threads, Usage usage, String why, String fix) {
    double life = Usage.sum(usage.life, threads);
    double coreRate = Usage.sum(usage.coreChanges, threads) / life;
    double numaRate = Usage.sum(usage.numaChanges, threads) / life;
    return new Draft(cause)
        .evidence("threads", threads.length)
        .evidence("core_changes_per_second", coreRate)
        .evidence("numa_changes_per_second", numaRate)
        .saying(
            Words.count(threads.length, "busy thread")
                + (threads.length == 1 ? " changes" : " each change")
                + " core "
                + Words.count(coreRate, "time")
                + " a second"
                + (numaRate >= NUMA_CHANGES
                    ? " and NUMA node " + Words.count(numaRate, "time")
                    : "")
                + why,
            fix);
  }

  private static Optional<Finding> reported(Crew crew) {
    Usage usage = crew.usage();
    int[] peers = crew.peers();
    double cpu = Usage.sum(usage.cpu, peers);
    double offCore =
        Arrays.stream(peers).mapToDouble(peer -> usage.offCore[peer] * usage.cpu[peer]).sum() / cpu;
    double stays = Usage.sum(usage.samePu, peers) / cpu;
    boolean coresKnown =
        crew.activity().place().topology().pus().stream().allMatch(pu -> pu.core() != null);
    Draft draft = new Draft(Cause.UNPINNED).evidence("threads", peers.length);
    if (offCore >= OFF_CORE && coresKnown) {
      return draft
          .evidence("off_core_ratio", offCore)
          .saying(
              peers.length
                  + " threads spend "
                  + Words.percent(offCore)
                  + " of their time away from their main cores, leaving warm caches behind.",
              Advice.to(crew).pin());
    } else if (offCore >= OFF_CORE) {
      return draft
          .severity(Severity.INFO)
          .evidence("off_pu_ratio", offCore)
          .saying(
              peers.length
                  + " threads spend "
                  + Words.percent(offCore)
                  + " of their time away from their main PUs."
                  + MAYBE_SIBLINGS,
              Advice.to(crew).pin());
    } else if (Double.isNaN(offCore) && stays < 0.5) {
      return draft
          .severity(Severity.INFO)
          .evidence("longest_stay_ratio", stays)
          .saying(
              "The longest stays of "
                  + peers.length
                  + " threads on one PU cover only "
                  + Words.percent(stays)
                  + " of their CPU time."
                  + MAYBE_SIBLINGS,
              Advice.to(crew).pin());
    }
    return Optional.empty();
  }

  /**
   * A table with neither times nor shares cannot tell workers from helpers. Helpers are seldom
   * bound, so only a majority of wandering threads is a finding.
   */
  static Optional<Finding> withoutTimes(Crew crew) {
    Usage usage = crew.usage();
    int[] wandering = Usage.filter(crew.threads(), thread -> usage.offCore[thread] >= OFF_CORE);
    if (wandering.length < 2 || wandering.length * 2 <= crew.threads().length) {
      return Optional.empty();
    }
    double offCore = Usage.sum(usage.offCore, wandering) / wandering.length;
    return new Draft(Cause.UNPINNED)
        .evidence("threads", wandering.length)
        .evidence("off_core_ratio", offCore)
        .saying(
            wandering.length
                + " of "
                + crew.threads().length
                + " threads spend "
                + Words.percent(offCore)
                + " of their time away from their main cores, leaving warm caches behind.",
            Advice.to(crew, wandering[0]).pin());
  }

  private static boolean isPinned(Crew crew, int worker) {
    PuSet mask = crew.usage().mask[worker];
    return mask != null && crew.activity().place().topology().withinOneCore(mask);
  }
}
