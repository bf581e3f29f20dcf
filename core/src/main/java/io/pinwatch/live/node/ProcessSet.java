package io.pinwatch.live.node;

import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.NodeState;
import io.pinwatch.wire.ProcessSample;
import java.util.Arrays;

/** The processes that one collector sees of a job, to be compared with what another sees. */
final class ProcessSet {
  /** Sorted, so the oldest process comes first. */
  private final long[] keys;

  private ProcessSet(long[] keys) {
    this.keys = keys;
  }

  static ProcessSet of(JobSample job) {
    long[] keys = new long[job.getProcessesCount()];
    for (int i = 0; i < keys.length; i++) {
      ProcessSample process = job.getProcesses(i);
      keys[i] = ProcessTable.key(process.getStart(), process.getPid());
    }
    Arrays.sort(keys);
    return new ProcessSet(keys);
  }

  boolean hasOldestOf(ProcessSet other) {
    return other.keys.length > 0 && Arrays.binarySearch(keys, other.keys[0]) >= 0;
  }

  long countStartedBefore(long uptime) {
    return Arrays.stream(keys).filter(key -> key < ProcessTable.key(uptime, 0)).count();
  }

  NodeState.Processes save() {
    var state = NodeState.Processes.newBuilder();
    Arrays.stream(keys).forEach(state::addKeys);
    return state.build();
  }

  static ProcessSet restore(NodeState.Processes state) {
    return new ProcessSet(state.getKeysList().stream().mapToLong(Long::longValue).toArray());
  }
}
