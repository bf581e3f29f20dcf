package io.pinwatch.advice;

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
 * @param nodes on how many nodes the launch runs, as far as this node can tell
 */
record ProcessLayout(int processes, int threads, int ranks, int rankThreads, int nodes) {
  static ProcessLayout around(ThreadGroups groups, int worker) {
    ThreadUsage usage = groups.usage();
    // A report without times has no workers.
    int[] alive =
        usage.aliveWith(groups.workers().length > 0 ? groups.workers() : groups.threads(), worker);
    IntFunction<Object> rankOf =
        thread -> {
          ProcessInfo process = groups.activity().processOf(thread);
          return process.launcher() == Launcher.NONE || process.rank() == null
              ? usage.process[thread]
              : process.step() + "/" + process.rank();
        };
    Object rank = rankOf.apply(worker);
    int ranks = distinct(alive, rankOf);
    String world =
        groups.activity().processOf(worker).environment().getOrDefault("OMPI_COMM_WORLD_SIZE", "");
    int nodes =
        world.matches("\\d{1,7}")
            ? Integer.parseInt(world) / ranks
            : groups.activity().traits().getDeclaredNodes();
    return new ProcessLayout(
        distinct(alive, other -> usage.process[other]),
        Math.max(
            1,
            ThreadUsage.filter(alive, other -> usage.process[other] == usage.process[worker])
                .length),
        ranks,
        Math.max(1, ThreadUsage.filter(alive, other -> rankOf.apply(other).equals(rank)).length),
        Math.max(1, nodes));
  }

  private static int distinct(int[] threads, IntFunction<Object> key) {
    return (int) Math.max(1, Arrays.stream(threads).mapToObj(key).distinct().count());
  }
}
