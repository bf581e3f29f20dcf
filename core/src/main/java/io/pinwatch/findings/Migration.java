package io.pinwatch.findings;

import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Severity;
import io.pinwatch.run.ThreadCounter;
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
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    if (groups.activity().traits().getWholeRun()) {
      return reported(groups);
    }
    ThreadUsage usage = groups.usage();
    // A thread that lives for moments makes a high rate out of a single move.
    double shortLife = groups.activity().span() / 2;
    IntPredicate steady = worker -> usage.isBusy(worker) && usage.life[worker] >= shortLife;
    if (!(ThreadUsage.sum(usage.of(ThreadCounter.CORE_CHANGES), groups.workers()) > 0)) {
      return Optional.empty();
    }
    int[] rebound =
        ThreadUsage.filter(
            groups.workers(),
            steady.and(
                worker ->
                    isPinned(groups, worker)
                        && usage.of(ThreadCounter.CORE_CHANGES)[worker]
                            >= limits.coreChanges() * usage.life[worker]));
    if (rebound.length > 0) {
      return moving(
          Cause.REBINDING,
          rebound,
          usage,
          " although bound to one core at any moment: something keeps changing the affinity.",
          Advice.to(groups, rebound[0]).bindOnce());
    }
    int[] peers =
        ThreadUsage.filter(groups.peers(), steady.and(worker -> !isPinned(groups, worker)));
    double life = ThreadUsage.sum(usage.life, peers);
    boolean often =
        ThreadUsage.sum(usage.of(ThreadCounter.CORE_CHANGES), peers) >= limits.coreChanges() * life
            || ThreadUsage.sum(usage.of(ThreadCounter.NUMA_CHANGES), peers) >= NUMA_CHANGES * life;
    double wait = ThreadUsage.sum(usage.wait, peers);
    if (peers.length == 0
        || !often
        || wait >= limits.waitWarning() * (wait + ThreadUsage.sum(usage.cpu, peers))) {
      return Optional.empty();
    }
    return moving(
        Cause.UNPINNED,
        peers,
        usage,
        ", leaving warm caches behind: nothing binds them.",
        Advice.to(groups, peers[0]).pin());
  }

  private static Optional<Finding> moving(
      Cause cause, int[] threads, ThreadUsage usage, String why, String fix) {
    double life = ThreadUsage.sum(usage.life, threads);
    double coreRate = ThreadUsage.sum(usage.of(ThreadCounter.CORE_CHANGES), threads) / life;
    double numaRate =
        usage.has(ThreadCounter.NUMA_CHANGES)
            ? ThreadUsage.sum(usage.of(ThreadCounter.NUMA_CHANGES), threads) / life
            : 0;
    return new FindingDraft(cause)
        .evidence("threads", threads.length)
        .evidence("core_changes_per_second", coreRate)
        .evidence("numa_changes_per_second", numaRate)
        .saying(
            Phrases.count(threads.length, "busy thread")
                + (threads.length == 1 ? " changes" : " each change")
                + " core "
                + Phrases.count(coreRate, "time")
                + " a second"
                + (numaRate >= NUMA_CHANGES
                    ? " and NUMA node " + Phrases.count(numaRate, "time")
                    : "")
                + why,
            fix);
  }

  private static Optional<Finding> reported(ThreadGroups groups) {
    ThreadUsage usage = groups.usage();
    int[] peers = groups.peers();
    double cpu = ThreadUsage.sum(usage.cpu, peers);
    double offCore =
        Arrays.stream(peers).mapToDouble(peer -> usage.offCore[peer] * usage.cpu[peer]).sum() / cpu;
    double stays = ThreadUsage.sum(usage.samePu, peers) / cpu;
    boolean coresKnown =
        groups.activity().allocation().topology().pus().stream().allMatch(pu -> pu.core() != null);
    FindingDraft draft = new FindingDraft(Cause.UNPINNED).evidence("threads", peers.length);
    if (offCore >= OFF_CORE && coresKnown) {
      return draft
          .evidence("off_core_ratio", offCore)
          .saying(
              peers.length
                  + " threads spend "
                  + Phrases.percent(offCore)
                  + " of their time away from their main cores, leaving warm caches behind.",
              Advice.to(groups).pin());
    } else if (offCore >= OFF_CORE) {
      return draft
          .severity(Severity.INFO)
          .evidence("off_pu_ratio", offCore)
          .saying(
              peers.length
                  + " threads spend "
                  + Phrases.percent(offCore)
                  + " of their time away from their main PUs."
                  + MAYBE_SIBLINGS,
              Advice.to(groups).pin());
    } else if (Double.isNaN(offCore) && stays < 0.5) {
      return draft
          .severity(Severity.INFO)
          .evidence("longest_stay_ratio", stays)
          .saying(
              "The longest stays of "
                  + peers.length
                  + " threads on one PU cover only "
                  + Phrases.percent(stays)
                  + " of their CPU time."
                  + MAYBE_SIBLINGS,
              Advice.to(groups).pin());
    }
    return Optional.empty();
  }

  /**
   * A table with neither times nor shares cannot tell workers from helpers. Helpers are seldom
   * bound, so only a majority of wandering threads is a finding.
   */
  static Optional<Finding> withoutTimes(ThreadGroups groups) {
    ThreadUsage usage = groups.usage();
    int[] wandering =
        ThreadUsage.filter(groups.threads(), thread -> usage.offCore[thread] >= OFF_CORE);
    if (wandering.length < 2 || wandering.length * 2 <= groups.threads().length) {
      return Optional.empty();
    }
    double offCore = ThreadUsage.sum(usage.offCore, wandering) / wandering.length;
    return new FindingDraft(Cause.UNPINNED)
        .evidence("threads", wandering.length)
        .evidence("off_core_ratio", offCore)
        .saying(
            wandering.length
                + " of "
                + groups.threads().length
                + " threads spend "
                + Phrases.percent(offCore)
                + " of their time away from their main cores, leaving warm caches behind.",
            Advice.to(groups, wandering[0]).pin());
  }

  private static boolean isPinned(ThreadGroups groups, int worker) {
    PuSet mask = groups.usage().mask[worker];
    return mask != null && groups.activity().allocation().topology().withinOneCore(mask);
  }
}
