package io.pinwatch.findings;

import io.pinwatch.advice.BindingAdvice;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Severity;
import io.pinwatch.run.ThreadCounter;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * Fires when threads keep leaving their cores. Hops between SMT siblings do not count. It takes the
 * best evidence that the source has:
 *
 * <ol>
 *   <li>Counts: busy peers that do not wait change core 5 times a second, or NUMA node once. If a
 *       busy worker does so although its mask is one core, the cause is {@code rebinding}.
 *   <li>Time per PU: peers spend 10% of it off their main cores.
 *   <li>Longest stays on one PU, which cover under half of the peers' CPU time.
 * </ol>
 *
 * Evidence that cannot tell cores from SMT siblings gives only information.
 */
final class Migration implements NodeRule {
  static final double OFF_CORE = 0.1;
  private static final double NUMA_CHANGES = 1;
  private static final String MAYBE_SIBLINGS =
      " The report does not tell whether they change core or only hop between SMT siblings.";

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    if (groups.usage().has(ThreadCounter.CORE_CHANGES)) {
      return byCounts(groups, limits);
    }
    ThreadUsage usage = groups.usage();
    // With no times, workers cannot be told from helpers. Helpers are seldom bound, so most must
    // move.
    boolean untimed = groups.workers().length == 0;
    int[] threads =
        untimed
            ? ThreadUsage.filter(groups.threads(), thread -> usage.offCore[thread] >= OFF_CORE)
            : groups.peers();
    if (untimed && (threads.length < 2 || threads.length * 2 <= groups.threads().length)) {
      return Optional.empty();
    }
    IntToDoubleFunction weight = thread -> untimed ? 1 : usage.cpu[thread];
    double offCore =
        ThreadUsage.sum(threads, thread -> usage.offCore[thread] * weight.applyAsDouble(thread))
            / ThreadUsage.sum(threads, weight);
    double stays = ThreadUsage.sum(usage.samePu, threads) / ThreadUsage.sum(usage.cpu, threads);
    FindingDraft draft = new FindingDraft(Cause.UNPINNED).evidence("threads", threads.length);
    String summary;
    if (offCore >= OFF_CORE) {
      boolean ofCores =
          groups.activity().allocation().topology().pus().stream()
              .allMatch(pu -> pu.core() != null);
      draft
          .severity(ofCores ? Severity.WARNING : Severity.INFO)
          .evidence(ofCores ? "off_core_ratio" : "off_pu_ratio", offCore);
      summary =
          threads.length
              + " threads spend "
              + Phrases.percent(offCore)
              + " of their time away from their main "
              + (ofCores ? "cores, leaving warm caches behind." : "PUs." + MAYBE_SIBLINGS);
    } else if (Double.isNaN(offCore) && stays < 0.5) {
      draft.severity(Severity.INFO).evidence("longest_stay_ratio", stays);
      summary =
          "The longest stays of "
              + threads.length
              + " threads on one PU cover only "
              + Phrases.percent(stays)
              + " of their CPU time."
              + MAYBE_SIBLINGS;
    } else {
      return Optional.empty();
    }
    return draft.saying(summary, new BindingAdvice(groups, threads[0]).pin());
  }

  private static Optional<Finding> byCounts(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    // A thread that lives for moments makes a high rate out of a single move.
    IntPredicate steady =
        worker -> usage.isBusy(worker) && usage.life[worker] >= groups.activity().span() / 2;
    IntPredicate pinned =
        worker -> usage.hasMask(worker, groups.activity().allocation().topology()::withinOneCore);
    // These runtimes give a program no way to bind its threads.
    IntPredicate bindable =
        worker -> !groups.activity().processOf(worker).hasAnyOf("go", "jvm", "node");
    double[] changes = usage.of(ThreadCounter.CORE_CHANGES);
    int[] rebound =
        ThreadUsage.filter(
            groups.workers(),
            steady
                .and(pinned)
                .and(worker -> changes[worker] >= limits.coreChanges() * usage.life[worker]));
    int[] threads =
        rebound.length > 0
            ? rebound
            : ThreadUsage.filter(groups.peers(), steady.and(pinned.negate()).and(bindable));
    double life = ThreadUsage.sum(usage.life, threads);
    double coreRate = ThreadUsage.sum(changes, threads) / life;
    double numaRate =
        ThreadUsage.orZero(usage.sumOfKnown(ThreadCounter.NUMA_CHANGES, threads)) / life;
    boolean waits =
        ThreadUsage.sum(usage.wait, threads)
            >= limits.waitWarning() * ThreadUsage.sum(threads, usage::demand);
    if (rebound.length == 0
        && (waits || !(coreRate >= limits.coreChanges() || numaRate >= NUMA_CHANGES))) {
      return Optional.empty();
    }
    FindingDraft draft =
        new FindingDraft(rebound.length > 0 ? Cause.REBINDING : Cause.UNPINNED)
            .evidence("threads", threads.length)
            .evidence("core_changes_per_second", coreRate)
            .evidence("numa_changes_per_second", numaRate);
    String moves =
        Phrases.count(threads.length, "busy thread")
            + Phrases.aside(groups.activity().processOf(threads[0]).program())
            + (threads.length == 1 ? " changes" : " each change")
            + " core "
            + Phrases.count(coreRate, "time")
            + " a second"
            + (numaRate >= NUMA_CHANGES ? " and NUMA node " + Phrases.count(numaRate, "time") : "");
    return rebound.length > 0
        ? draft.saying(
            moves
                + " although bound to one core at any moment: something keeps changing the affinity.",
            "Bind each thread once, at its start. `strace -f -e trace=sched_setaffinity` shows whether the program rebinds itself; if not, look for a daemon such as numad.")
        : draft.saying(
            moves + ", leaving warm caches behind: nothing binds them.",
            new BindingAdvice(groups, threads[0]).pin());
  }
}
