package io.pinwatch.alert;

import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.Snapshot;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The current jobs on this replica's partitions. No other replica has them, so nothing doubles. */
@Singleton
class ActiveJobs {
  private static final long SWEEP_MILLIS = 10_000;

  /** A snapshot this much older than its job's status is of a node that has left or is silent. */
  private static final long STALE_SNAPSHOT_MILLIS = 20_000;

  private final Map<String, KnownJob> jobs = new ConcurrentHashMap<>();
  private final Map<String, Map<String, Snapshot>> snapshots = new ConcurrentHashMap<>();
  private final AtomicInteger takeovers = new AtomicInteger();
  private final MuteRules muteRules;
  private long sweptAt;

  ActiveJobs(MuteRules muteRules) {
    this.muteRules = muteRules;
  }

  /**
   * Takes in a status of any age, and returns the findings that it opens, unless they are muted.
   */
  List<Finding> accept(JobStatus status, int partition, long now) {
    if (now - sweptAt > SWEEP_MILLIS) {
      sweep(now);
      sweptAt = now;
    }
    KnownJob before = jobs.get(status.getId());
    if (status.hasSnapshot()) {
      if (before != null && !before.hasEnded()) {
        keep(status.getId(), status.getSnapshot());
      }
      return List.of();
    }
    KnownJob after = KnownJob.of(status, before, muteRules, partition, now);
    if (before == null ? !after.isFresh(now) : !after.replaces(before)) {
      return List.of();
    }
    jobs.put(status.getId(), after);
    boolean sameRun = before != null && before.isSameRun(after.job());
    if (status.getEnded() || !sameRun) {
      snapshots.remove(status.getId());
    }
    return after.unmuted().stream()
        .filter(
            finding -> after.isFresh(now) && (before == null || !sameRun || !has(before, finding)))
        .toList();
  }

  private void keep(String id, Snapshot snapshot) {
    snapshots
        .computeIfAbsent(id, _ -> new ConcurrentHashMap<>())
        .merge(
            snapshot.getNode(),
            snapshot,
            (kept, next) -> next.getSampledAt() < kept.getSampledAt() ? kept : next);
  }

  /** The newest of each node that the job runs on. */
  List<Snapshot> snapshotsOf(KnownJob known) {
    Job job = known.job();
    Map<String, Snapshot> byNode = snapshots.get(job.id());
    if (byNode == null || !job.isRunning()) {
      return List.of();
    }
    return byNode.values().stream()
        .filter(snapshot -> job.sampledAt() - snapshot.getSampledAt() < STALE_SNAPSHOT_MILLIS)
        .toList();
  }

  private static boolean has(KnownJob job, Finding finding) {
    return job.open().stream()
        .anyMatch(open -> open.cause() == finding.cause() && open.severity() == finding.severity());
  }

  List<KnownJob> jobs(long now) {
    sweep(now);
    return jobs.values().stream().filter(job -> job.isShown(now)).toList();
  }

  void countTakeover() {
    takeovers.incrementAndGet();
  }

  /** How often this replica has been given partitions. */
  int takeovers() {
    return takeovers.get();
  }

  void forget(Collection<Integer> partitions) {
    jobs.values().removeIf(job -> partitions.contains(job.partition()));
  }

  private void sweep(long now) {
    jobs.values().removeIf(job -> job.isGone(now));
    snapshots.keySet().retainAll(jobs.keySet());
  }
}
