package io.pinwatch.live.node;

import io.pinwatch.wire.Frame;
import io.pinwatch.wire.NodeState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one collector process, from its start to its end. Times are milliseconds. */
final class CollectorState {
  /** A collector samples once a second, and less often on a node with very many threads. */
  static final long SHORTEST_PERIOD = 1000;

  private static final long LONGEST_PERIOD = 10_000;

  /** The ingest service dates a frame late by the time that the frame took to reach it. */
  private static final long DATING_ERROR = 2000;

  /** The newest frame, without its jobs, and under the name that its machine has been given. */
  Frame newest;

  long sampledAt;

  /** The name in its frames, if that is another machine's. Otherwise empty. */
  String sharedName = "";

  /** For how long other collectors of the node have been heard since the newest frame. */
  long silence;

  /** The jobs in the newest frame, by the key of their {@link JobOnNode}. */
  Map<String, ProcessSet> jobs = new LinkedHashMap<>();

  /** Those of them that another collector has stopped listing since. */
  final Set<String> endedElsewhere = new HashSet<>();

  /** Jobs in the newest frame that are left out, since that other collector reports them. */
  Map<String, CollectorState> duplicates = new HashMap<>();

  private long period = SHORTEST_PERIOD;

  /** Two earlier frames, a few seconds apart. The PUs' occupancy counts from the older. */
  private @Nullable Frame olderMark;

  private @Nullable Frame newerMark;

  CollectorState(Frame first, long sampledAt) {
    this.newest = first;
    this.sampledAt = sampledAt;
  }

  boolean sent(Frame frame) {
    return isOnBootOf(frame) && start() == frame.getCollectorStart();
  }

  boolean isOnBootOf(Frame frame) {
    return newest.getBootId().equals(frame.getBootId());
  }

  /** On its machine's boot clock. */
  long start() {
    return newest.getCollectorStart();
  }

  /** Whether this collector, or on another boot its machine, started after a frame was sampled. */
  boolean startedAfter(Frame frame, long frameSampledAt) {
    if (isOnBootOf(frame)) {
      return !sent(frame) && start() >= frame.getUptime();
    }
    long bootedAt = sampledAt - newest.getUptime();
    return bootedAt > frameSampledAt - Math.min(DATING_ERROR, frame.getUptime());
  }

  /** After this long without a frame, it has missed two. */
  long timeout() {
    return period * 5 / 2;
  }

  boolean isHeard() {
    return silence <= timeout();
  }

  void advance(Frame next, long nextSampledAt) {
    long elapsed = next.getUptime() - newest.getUptime();
    long frames = Math.max(1, next.getNumber() - newest.getNumber());
    period = Math.clamp(elapsed / frames, SHORTEST_PERIOD, LONGEST_PERIOD);
    if (newerMark == null
        || elapsed > Window.LONGEST_INTERVAL
        || !next.getMachine().equals(newest.getMachine())) {
      olderMark = null;
      newerMark = next;
    } else if (olderMark == null
        || next.getUptime() - newerMark.getUptime() >= SnapshotBuilder.PERIOD_MILLIS) {
      olderMark = newerMark;
      newerMark = next;
    }
    newest = next;
    sampledAt = nextSampledAt;
    silence = 0;
    endedElsewhere.clear();
  }

  NodeHealth health() {
    return new NodeHealth(newest, sampledAt, olderMark, jobs.size(), sharedName);
  }

  NodeState.Builder save() {
    var state =
        NodeState.newBuilder()
            .setNewest(newest)
            .setSampledAt(sampledAt)
            .setSharedName(sharedName)
            .setSilence(silence);
    jobs.forEach((key, processes) -> state.addLiveJobs(key).putProcesses(key, processes.save()));
    return state;
  }

  static CollectorState restore(NodeState state) {
    var collector = new CollectorState(state.getNewest(), state.getSampledAt());
    collector.sharedName = state.getSharedName();
    collector.silence = state.getSilence();
    for (String key : state.getLiveJobsList()) {
      var processes = state.getProcessesOrDefault(key, NodeState.Processes.getDefaultInstance());
      collector.jobs.put(key, ProcessSet.restore(processes));
    }
    return collector;
  }
}
