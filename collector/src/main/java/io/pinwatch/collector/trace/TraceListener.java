package io.pinwatch.collector.trace;

/** What the switch trace tells, in the order of time. Times are nanoseconds since boot. */
public interface TraceListener {
  /** The thread ran on the PU for this stretch; if it was preempted, it then waits for a PU. */
  void ran(int pid, int tid, int pu, long from, long to, boolean preempted);

  void forked(int pid, int tid, int parentPid, int parentTid, long time);

  void renamed(int pid, int tid, String name);

  void exited(int pid, int tid, long time);
}
