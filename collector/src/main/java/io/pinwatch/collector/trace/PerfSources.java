package io.pinwatch.collector.trace;

import io.pinwatch.topology.PuSet;

/** The two uses of perf events: the trace of switches, and the samples of what threads execute. */
public record PerfSources(SwitchTrace trace, CpuSampling sampling) implements AutoCloseable {
  /** For all jobs of a node, at the rate that suits a collector. */
  public static PerfSources ofNode() {
    return new PerfSources(SwitchTrace.ofNode(), CpuSampling.ofNode(CpuSampling.NODE_PERIOD));
  }

  /** For one job that runs already, at the rate that suits a short look. */
  public static PerfSources ofRunningJob() {
    return new PerfSources(SwitchTrace.ofNode(), CpuSampling.ofNode(CpuSampling.JOB_PERIOD));
  }

  /** For the programs that the calling thread starts from now on, on the given PUs. */
  public static PerfSources ofChildren(PuSet pus, long now) {
    // The samples matter more, so they are the first to take of the locked memory.
    CpuSampling sampling = CpuSampling.ofChildren(pus);
    return new PerfSources(SwitchTrace.ofChildren(pus, now), sampling);
  }

  public static PerfSources none(String reason) {
    return new PerfSources(SwitchTrace.none(reason), CpuSampling.none(reason));
  }

  /** Prepares both for the next frame. */
  public void follow(PuSet online, long now) {
    sampling.follow(online);
    trace.follow(online, now);
    // Inherited samples cost each switch about as much as the trace, so they share its budget.
    if (trace.isOver()) {
      sampling.stopInheriting();
    }
  }

  @Override
  public void close() {
    trace.close();
    sampling.close();
  }
}
