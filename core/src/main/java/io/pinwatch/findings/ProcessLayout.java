package io.pinwatch.findings;

import io.pinwatch.measure.Launcher;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * How a job is laid out on a node while one of its workers lives. Programs that run one after
 * another are not counted together.
 *
 * @param threads the workers of that worker's process
 * @param ranks what a launcher binds: ranks with all their processes, or else single processes
 * @param rankThreads the workers of that worker's rank
 */
record ProcessLayout(int processes, int threads, int ranks, int rankThreads) {

  static ProcessLayout around(ThreadGroups groups, int worker) {
    ThreadUsage usage = groups.usage();

    // A report without times has no workers.
    int[] counted = groups.workers().length > 0 ? groups.workers() : groups.threads();
    int[] alive = usage.aliveWith(counted, worker);
    IntFunction<Object> rankOf =
        thread -> {
          ProcessInfo process = groups.activity().processOf(thread);
          return process.launcher() == Launcher.NONE || process.rank() == null
              ? usage.process[thread]
              : process.step() + "/" + process.rank();
        };
    Object rank = rankOf.apply(worker);
    return new ProcessLayout(
        (int)
            Math.max(1, Arrays.stream(alive).map(other -> usage.process[other]).distinct().count()),
        Math.max(
            1,
            ThreadUsage.filter(alive, other -> usage.process[other] == usage.process[worker])
                .length),
        (int) Math.max(1, Arrays.stream(alive).mapToObj(rankOf).distinct().count()),
        Math.max(1, ThreadUsage.filter(alive, other -> rankOf.apply(other).equals(rank)).length));
  }
}
