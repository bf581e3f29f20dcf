package io.pinwatch.measure;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Peers within one process: like-named workers that live at the same time. It may have one member.
 */
public final class Team {
  private final ProcessInfo process;
  private final int[] members;
  private final double cpu;

  Team(ProcessInfo process, int[] members, ThreadUsage usage) {
    this.process = process;
    this.members = members;
    this.cpu = ThreadUsage.sum(usage.cpu, members);
  }

  public ProcessInfo process() {
    return process;
  }

  public int[] members() {
    return members;
  }

  public double cpu() {
    return cpu;
  }

  /**
   * Of like-named workers, those that live at the same time: the ones that started with the median
   * starter, and older ones whose CPU time fits into that time, as a main thread's does when it
   * mostly works with the others.
   */
  static int[] contemporaries(int[] workers, ThreadUsage usage) {
    double[] starts = new double[workers.length];
    Arrays.setAll(starts, i -> usage.start[workers[i]]);
    Arrays.sort(starts);
    double start = starts[starts.length / 2];
    if (starts[0] == starts[starts.length - 1]) {
      return workers;
    }
    IntPredicate onTime =
        thread -> !(Math.abs(usage.start[thread] - start) > usage.life[thread] / 10);
    double life =
        Arrays.stream(workers)
            .filter(onTime)
            .mapToDouble(thread -> usage.life[thread])
            .max()
            .orElseThrow();
    IntPredicate olderPartner =
        thread ->
            usage.start[thread] < start
                && usage.start[thread] + usage.life[thread] >= start + life / 2
                && usage.cpu[thread] <= life;
    return ThreadUsage.filter(workers, onTime.or(olderPartner));
  }
}
