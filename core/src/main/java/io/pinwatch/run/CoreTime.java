package io.pinwatch.run;

import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where the granted core time went. The parts add up to it, in core-seconds.
 *
 * @param spinning in OpenMP runtimes and other busy waits
 * @param unsplit CPU time of which it is unknown what it executed
 * @param queueing cores stood idle while threads waited for a PU
 */
public record CoreTime(
    double useful,
    double mpi,
    double spinning,
    double garbageCollection,
    double unsplit,
    double queueing,
    double idle) {
  /** Null without CPU and wall time. A process is set against one core for each of its workers. */
  public static @Nullable CoreTime of(Metrics metrics) {
    Double cpu = metrics.cpuSeconds();
    Double wall = metrics.wallSeconds();
    if (cpu == null || wall == null || wall <= 0) {
      return null;
    }
    double granted =
        Objects.requireNonNullElse(
            metrics.allocatedCoreSeconds(),
            Math.max(cpu, wall * Math.max(1, Objects.requireNonNullElse(metrics.workers(), 1))));
    double busy = Math.min(cpu, granted);
    // The hardware threads of one core can together run for longer than the core does.
    double scale = cpu > 0 ? busy / cpu : 0;
    ToDoubleFunction<ThreadCounter> part =
        counter -> scale * Objects.requireNonNullElse(metrics.counters().seconds(counter), 0.0);
    double useful = part.applyAsDouble(ThreadCounter.USEFUL);
    double mpi = part.applyAsDouble(ThreadCounter.MPI);
    double spinning =
        part.applyAsDouble(ThreadCounter.OPENMP) + part.applyAsDouble(ThreadCounter.SPIN);
    double garbage = part.applyAsDouble(ThreadCounter.GC);
    double queueing =
        Math.min(granted - busy, Objects.requireNonNullElse(metrics.waitSeconds(), 0.0));
    return new CoreTime(
        useful,
        mpi,
        spinning,
        garbage,
        Math.max(0, busy - useful - mpi - spinning - garbage),
        queueing,
        granted - busy - queueing);
  }

  public double granted() {
    return useful + mpi + spinning + garbageCollection + unsplit + queueing + idle;
  }
}
