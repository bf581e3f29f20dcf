package io.pinwatch.findings;

import io.pinwatch.advice.SizeAdvice;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.ThreadCounter;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Fires when one thread of a process works while its pool mostly spins, and fewer threads would be
 * nearly as fast. The pool is a BLAS library's, or else does almost nothing; an OpenMP team that
 * does some of the work is uneven instead.
 */
final class SpinningPool implements NodeRule {
  private static final double MOSTLY = 0.6;
  private static final double ALMOST_NOTHING = 0.04;
  private static final double MOST_SLOWDOWN = 1.2;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    if (!(usage.sumOfKnown(ThreadCounter.SPIN, groups.workers()) > 0
        || usage.sumOfKnown(ThreadCounter.OPENMP, groups.workers()) > 0)) {
      return Optional.empty();
    }
    return Finding.together(
        groups.workersByProcess().stream()
            .flatMap(workers -> judge(groups, workers).stream())
            .toList());
  }

  private static Optional<Finding> judge(ThreadGroups groups, int[] workers) {
    ThreadUsage usage = groups.usage();
    double span = groups.activity().span();
    IntToDoubleFunction inSpin = thread -> ThreadUsage.orZero(usage.of(ThreadCounter.SPIN)[thread]);
    IntToDoubleFunction waiting =
        thread -> inSpin.applyAsDouble(thread) + usage.of(ThreadCounter.OPENMP)[thread];
    int[] pool =
        ThreadUsage.filter(
            workers, thread -> waiting.applyAsDouble(thread) >= MOSTLY * usage.cpu[thread]);
    int main = ThreadUsage.highest(workers, usage::work);
    double spun = ThreadUsage.sum(pool, waiting);
    if (pool.length == 0
        || pool.length < workers.length - 1
        || usage.work(main) < MOSTLY * span
        || spun < Rules.STEADY_DEMAND * span) {
      return Optional.empty();
    }
    ProcessInfo process = groups.activity().processOf(main);
    double parallel = ThreadUsage.sum(pool, usage::work) / pool.length / span;
    boolean blas =
        process.hasBlas() && (process.isInterpreter() || ThreadUsage.sum(pool, inSpin) > spun / 2);
    // Amdahl's law: the time with n threads, as a part of the time now.
    IntToDoubleFunction time = n -> 1 - parallel + parallel * (pool.length + 1) / n;
    int enough =
        IntStream.rangeClosed(1, pool.length)
            .filter(n -> time.applyAsDouble(n) <= MOST_SLOWDOWN)
            .findFirst()
            .orElse(0);
    if (enough == 0 || (!blas && parallel >= ALMOST_NOTHING)) {
      return Optional.empty();
    }
    double spinningRatio = spun / ThreadUsage.sum(usage.cpu, pool);
    return new FindingDraft(Cause.SPINNING)
        .evidence("pool_threads", pool.length)
        .evidence("spinning_ratio", spinningRatio)
        .frees(Math.min(spun, (pool.length + 1 - enough * time.applyAsDouble(enough)) * span))
        .speedup(1 / time.applyAsDouble(enough))
        .saying(
            Phrases.count(pool.length, blas ? "BLAS thread" : "pool thread")
                + " of "
                + process.label()
                + (pool.length == 1 ? " spins" : " spin")
                + " for "
                + Phrases.percent(spinningRatio)
                + " of the time, while one thread runs serial code.",
            "Run "
                + Phrases.count(enough, "thread")
                + ", which is about as fast: "
                + new SizeAdvice(groups, main).threads(enough)
                + ". Then ask for fewer cores, or give them other work.");
  }
}
