package io.pinwatch.alert;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.regions.RegionRows;
import io.pinwatch.regions.RegionTotals;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Region;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.List;

/**
 * What the service keeps of a job's newest status.
 *
 * @param recent the rolling window of a running job, or the whole of an uploaded one
 * @param regions those that lose most time in the rolling window
 * @param open its open findings; an ended or uploaded job has none
 * @param partition where its statuses come from
 */
record KnownJob(
    Job job,
    String program,
    boolean uploaded,
    Metrics whole,
    Metrics recent,
    List<Region> regions,
    double wastedCoreSeconds,
    List<Finding> open,
    int partition,
    long receivedAt) {

  /** An older sample tells of the past: it opens no alert and shows in no gauge. */
  private static final long FRESH = Duration.ofSeconds(60).toMillis();

  /** Long enough for a scrape to get an ended job's last totals. */
  private static final long AFTER_END = Duration.ofSeconds(10).toMillis();

  /** How long an upload shows, and how long silence leaves a job's alerts open. */
  private static final long UNHEARD = Duration.ofMinutes(10).toMillis();

  static KnownJob of(JobStatus status, int partition, long now) {
    Metrics whole = JobStatuses.metrics(status);
    return new KnownJob(
        JobStatuses.job(status),
        status.getProgram(),
        status.getUploaded(),
        whole,
        status.getUploaded() ? whole : MetricsCalculator.of(status.getWindow()),
        RegionRows.of(
            RegionTotals.costliest(status.getWindow().getRegions()), status.getWindow().getWall()),
        JobStatuses.wastedCoreSeconds(status),
        status.getFindingsList().stream()
            .filter(finding -> !status.getEnded() && !finding.hasClosed())
            .map(Finding::of)
            .toList(),
        partition,
        now);
  }

  boolean isFresh(long now) {
    return uploaded || now - job.sampledAt() < FRESH;
  }

  boolean hasEnded() {
    return !job.isRunning() && !uploaded;
  }

  /** After a crash or a pause, the analysis says again what it has said before. */
  boolean replaces(KnownJob before) {
    long newer = job.sampledAt() - before.job.sampledAt();
    return newer > 0 || (newer == 0 && (hasEnded() || !before.hasEnded()));
  }

  boolean isShown(long now) {
    return !hasEnded() || now - receivedAt < AFTER_END;
  }

  /** An end is remembered until no repeat of an earlier status could pass for fresh. */
  boolean isGone(long now) {
    return now - receivedAt >= (hasEnded() ? FRESH : UNHEARD);
  }
}
