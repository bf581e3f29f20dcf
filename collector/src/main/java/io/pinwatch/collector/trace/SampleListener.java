package io.pinwatch.collector.trace;

/** What {@link CpuSampling} tells, in the order of time. */
public interface SampleListener {
  /** The other methods are called only for a process for which this is true. */
  boolean watches(int pid);

  /** The sample is valid only during the call. */
  void sampled(int pid, int tid, CpuSample sample);

  void mapped(int pid, CodeMapping mapping);

  /** A new process has a copy of its parent's mappings. */
  void forked(int pid, int parentPid);

  /** The process has lost all its mappings, and starts another program. */
  void executed(int pid);
}
