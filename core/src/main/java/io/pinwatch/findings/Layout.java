package io.pinwatch.findings;

import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Launcher;
import io.pinwatch.measure.Member;
import io.pinwatch.measure.Usage;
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
record Layout(int processes, int threads, int ranks, int rankThreads) {

  static Layout around(Crew crew, int worker) {
    Usage usage = crew.usage();

    // A report without times has no workers.
    int[] counted = crew.workers().length > 0 ? crew.workers() : crew.threads();
    int[] alive = usage.aliveWith(counted, worker);
    IntFunction<Object> rankOf =
        thread -> {
          Member process = crew.activity().processOf(thread);
          return process.launcher() == Launcher.NONE || process.rank() == null
              ? usage.process[thread]
              : process.step() + "/" + process.rank();
        };
    Object rank = rankOf.apply(worker);
    return new Layout(
        (int)
            Math.max(1, Arrays.stream(alive).map(other -> usage.process[other]).distinct().count()),
        Math.max(
            1, Usage.filter(alive, other -> usage.process[other] == usage.process[worker]).length),
        (int) Math.max(1, Arrays.stream(alive).mapToObj(rankOf).distinct().count()),
        Math.max(1, Usage.filter(alive, other -> rankOf.apply(other).equals(rank)).length));
  }
}
