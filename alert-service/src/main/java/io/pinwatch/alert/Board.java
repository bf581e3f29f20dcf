package io.pinwatch.alert;

import io.pinwatch.run.Finding;
import io.pinwatch.wire.JobStatus;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The current jobs on this replica's partitions. No other replica has them, so nothing doubles. */
@Singleton
class Board {
  private static final long SWEEP_MILLIS = 10_000;

  private final Map<String, KnownJob> jobs = new ConcurrentHashMap<>();
  private long sweptAt;

  /** Takes in a status of any age, and returns the findings that it opens. */
  List<Finding> accept(JobStatus status, int partition, long now) {
    if (now - sweptAt > SWEEP_MILLIS) {
      sweep(now);
      sweptAt = now;
    }
    KnownJob before = jobs.get(status.getId());
    KnownJob after = KnownJob.of(status, partition, now);
    if (before == null ? !after.isFresh(now) : status.getSampledAt() < before.job().sampledAt()) {
      return List.of();
    }
    jobs.put(status.getId(), after);
    return after.open().stream()
        .filter(finding -> after.isFresh(now) && (before == null || !has(before, finding)))
        .toList();
  }

  private static boolean has(KnownJob job, Finding finding) {
    return job.open().stream()
        .anyMatch(open -> open.cause() == finding.cause() && open.severity() == finding.severity());
  }

  List<KnownJob> jobs(long now) {
    sweep(now);
    return List.copyOf(jobs.values());
  }

  void forget(Collection<Integer> partitions) {
    jobs.values().removeIf(job -> partitions.contains(job.partition()));
  }

  private void sweep(long now) {
    jobs.values().removeIf(job -> job.isGone(now));
  }
}
