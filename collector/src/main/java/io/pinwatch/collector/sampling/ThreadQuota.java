package io.pinwatch.collector.sampling;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a frame within its limit of threads, by admitting those that have used most CPU time. */
final class ThreadQuota {
  private long leastCpu = -1;
  private int tiesLeft;
  private int omitted;

  ThreadQuota(List<WatchedProcess> processes, int limit) {
    int threads = 0;
    for (WatchedProcess process : processes) {
      threads += process.threads.table.size();
    }
    if (threads > limit) {
      long[] cpu =
          processes.stream()
              .map(process -> process.threads.table)
              .flatMapToLong(
                  table ->
                      IntStream.range(0, table.size())
                          .mapToLong(row -> table.get(row, ThreadField.CPU)))
              .sorted()
              .skip((long) threads - limit)
              .toArray();
      leastCpu = cpu[0];
      tiesLeft = (int) Arrays.stream(cpu).filter(time -> time == leastCpu).count();
    }
  }

  boolean admits(long cpu) {
    boolean admitted = cpu > leastCpu || (cpu == leastCpu && tiesLeft-- > 0);
    omitted += admitted ? 0 : 1;
    return admitted;
  }

  int omitted() {
    return omitted;
  }
}
