package io.pinwatch.measure;

import io.pinwatch.wire.JobTraits;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a job did on one node in a span of time: the input of every measure and rule, whether it
 * comes from frames or from a report.
 *
 * @param span seconds; NaN if unknown
 * @param timed false when the source gives shares in place of seconds
 * @param cpuSoFar each process's CPU seconds since it started, also for those that have ended
 */
public record Activity(
    JobTraits traits,
    Allocation allocation,
    double span,
    boolean timed,
    List<ProcessInfo> processes,
    ThreadUsage threads,
    NodeLoad load,
    Supplier<double[]> cpuSoFar) {

  /** Null if the parent is not the job's. */
  public @Nullable ProcessInfo parentOf(ProcessInfo child) {
    return processes.reversed().stream()
        .filter(process -> process.pid() == child.parentPid() && process.pid() != child.pid())
        .findFirst()
        .orElse(null);
  }

  public ProcessInfo processOf(int thread) {
    return processes.get(threads.process[thread]);
  }
}
