package io.pinwatch.findings;

import io.pinwatch.measure.Application;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.ThreadCounter;
import java.util.Optional;

/**
 * Fires when collecting garbage takes 40% of a process's CPU time and a quarter of a PU. The gain
 * is most of the time for which its busiest other thread stands still meanwhile.
 */
final class GarbageCollection implements NodeRule {
  private static final double LEAST_SHARE = 0.4;
  private static final double LEAST_PUS = 0.25;
  // A larger heap makes collections rare, but does not end them.
  private static final double CURED = 0.85;
  private static final int SMALLEST_HEAP_MIB = 1024;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    double span = groups.activity().span();
    if (!(usage.sumOfKnown(ThreadCounter.GC, groups.workers()) >= LEAST_PUS * span)) {
      return Optional.empty();
    }
    double[] gc = usage.of(ThreadCounter.GC);
    int collector = ThreadUsage.highest(groups.workers(), thread -> ThreadUsage.orZero(gc[thread]));
    int[] threads =
        ThreadUsage.filter(
            groups.threads(), thread -> usage.process[thread] == usage.process[collector]);
    double collecting = usage.sumOfKnown(ThreadCounter.GC, threads);
    double cpu = ThreadUsage.sum(usage.cpu, threads);
    if (collecting < LEAST_SHARE * cpu || collecting < LEAST_PUS * span) {
      return Optional.empty();
    }
    ProcessInfo process = groups.activity().processOf(collector);
    // Go collects beside the program, on idle PUs too, and moves the program from thread to thread.
    double running =
        process.hasAnyOf("go")
            ? ThreadUsage.sum(threads, usage::work)
            : usage.work(ThreadUsage.highest(threads, usage::work));
    double saved = CURED * Math.clamp(span - running, 0, collecting);
    int heap = Math.max(SMALLEST_HEAP_MIB, 2 * process.memoryMib());
    return new FindingDraft(Cause.GARBAGE_COLLECTION)
        .evidence("gc_ratio", collecting / cpu)
        .gains(span / (span - saved), groups)
        .saying(
            "Collecting garbage takes "
                + Phrases.percent(collecting / cpu)
                + " of the CPU time of "
                + process.label()
                + ".",
            Application.of(process) == Application.GO
                ? "Let the heap grow further between collections: `GOGC=400`, and raise any GOMEMLIMIT."
                : "Give it more heap, such as `-Xmx"
                    + heap
                    + "m`, and as much more memory in the job's request.");
  }
}
