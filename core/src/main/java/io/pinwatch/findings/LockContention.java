package io.pinwatch.findings;

import io.pinwatch.frame.Schedulers;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.Spread;
import java.util.Arrays;
import java.util.Optional;

/**
 * Fires when like threads of a process take turns: together they keep about one PU busy, each
 * sleeps on a lock meanwhile, and cores are free. In Python and Ruby that is the interpreter's own
 * lock. A Java, Go or Node service waits for requests in the same way, so it must be a batch job.
 */
final class LockContention implements NodeRule {
  private static final double LEAST_PUS = 0.75;
  private static final double MOST_PUS = 1.35;
  private static final double MOST_ACTIVE = 0.75;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    Activity activity = groups.activity();
    ThreadUsage usage = groups.usage();
    double span = activity.span();
    if (!usage.has(ThreadCounter.SLEEP_LOCK)) {
      return Optional.empty();
    }
    double allPus = ThreadUsage.sum(usage.cpu, groups.workers()) / span;
    double free = activity.allocation().cores() - allPus;
    for (int[] own : groups.workersByProcess()) {
      int[] threads = usage.aliveWith(own, ThreadUsage.highest(own, thread -> usage.cpu[thread]));
      ProcessInfo process = activity.processOf(own[0]);
      boolean interpreter =
          process.name().matches("(python|pypy|ruby).*") || process.hasAnyOf("python");
      boolean service =
          process.hasAnyOf("jvm", "go", "node")
              && !Schedulers.isBatch(activity.traits().getScheduler());
      Spread cpu = Spreads.of(threads.length, i -> usage.cpu[threads[i]]);
      double pus = ThreadUsage.sum(usage.cpu, own) / span;
      double locked =
          usage.sumOfKnown(ThreadCounter.SLEEP_LOCK, threads)
              / ThreadUsage.sum(threads, usage::asleep);
      boolean alike =
          interpreter
              || (Spreads.balance(cpu) >= limits.loadBalance()
                  && Arrays.stream(threads)
                          .map(thread -> usage.nameGroup[thread])
                          .distinct()
                          .count()
                      == 1);
      if (threads.length < 2
          || service
          || !alike
          || free < Rules.STEADY_DEMAND
          || pus < LEAST_PUS
          || pus > MOST_PUS
          || cpu.getMax() > MOST_ACTIVE * span
          || !(locked > 0.5)) {
        continue;
      }
      double gained = Math.min(threads.length - pus, free);
      FindingDraft draft =
          new FindingDraft(interpreter ? Cause.INTERPRETER_LOCK : Cause.LOCK)
              .evidence("threads", threads.length)
              .evidence("busy_pus", pus)
              .evidence("lock_ratio", locked)
              .gains((allPus + gained) / allPus, groups);
      String turns =
          threads.length
              + " threads of "
              + process.label()
              + " take turns on "
              + Phrases.count(pus, "PU")
              + ": ";
      return interpreter
          ? draft.saying(
              turns + "only one at a time can hold the interpreter's lock.",
              "Use processes in place of threads: in Python, `multiprocessing.Pool` or `ProcessPoolExecutor`.")
          : draft.saying(
              turns + "the others sleep on a lock.",
              "Hold the lock for less of the work, or give each thread data of its own. `perf record -e syscalls:sys_enter_futex -g -p PID` shows which lock it is. Until then, one core does the same work.");
    }
    return Optional.empty();
  }
}
