package io.pinwatch.alert;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.regions.RegionRows;
import io.pinwatch.regions.RegionTotals;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Region;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the service keeps of a job's newest status.
 *
 * @param recent the rolling window of a running job, or the whole of an uploaded one
 * @param regions those that lose most time in the rolling window
 * @param open its open findings; an ended or uploaded job has none
 * @param muted the causes among those that must not alert
 * @param partition where its statuses come from
 */
record KnownJob(
    Job job,
    String program,
    boolean uploaded,
    double cpuSeconds,
    JobCounters counters,
    Metrics recent,
    List<Region> regions,
    List<Finding> open,
    Set<Cause> muted,
    int partition,
    long receivedAt) {

  /** An older sample opens no alert, and shows in no gauge. */
  private static final long FRESH = Duration.ofSeconds(60).toMillis();

  /** Long enough for a scrape to get an ended job's last totals. */
  private static final long AFTER_END = Duration.ofSeconds(10).toMillis();

  /** How long an upload shows, and how long silence leaves a job's alerts open. */
  private static final long UNHEARD = Duration.ofMinutes(10).toMillis();

  /** Counters and mutes carry over from the job's status before, if that is of the same run. */
  static KnownJob of(
      JobStatus status, @Nullable KnownJob before, MuteRules rules, int partition, long now) {
    Job job = JobStatuses.job(status);
    KnownJob last = before != null && before.isSameRun(job) ? before : null;
    Metrics whole = JobStatuses.metrics(status);
    List<Finding> open =
        Finding.allOf(
            status.getFindingsList().stream()
                .filter(finding -> !status.getEnded() && !finding.hasClosed())
                .toList());
    return new KnownJob(
        job,
        status.getProgram(),
        status.getUploaded(),
        Objects.requireNonNullElse(whole.cpuSeconds(), 0.0),
        new JobCounters(
            whole, JobStatuses.wastedCoreSeconds(status), last == null ? null : last.counters),
        status.getUploaded() ? whole : MetricsCalculator.of(status.getWindow()),
        RegionRows.of(
            RegionTotals.costliest(status.getWindow().getRegions()), status.getWindow().getWall()),
        open,
        // A finding stays muted while it is open, since the job's busiest program may change.
        open.stream()
            .map(Finding::cause)
            .filter(
                cause -> (last != null && last.muted.contains(cause)) || rules.mutes(status, cause))
            .collect(Collectors.toSet()),
        partition,
        now);
  }

  boolean isSameRun(Job other) {
    return job.permanentId().equals(other.permanentId());
  }

  /** Its open findings that are not muted. */
  List<Finding> unmuted() {
    return open.stream().filter(finding -> !muted.contains(finding.cause())).toList();
  }

  boolean isFresh(long now) {
    return uploaded || now - job.sampledAt() < FRESH;
  }

  boolean hasEnded() {
    return !job.isRunning() && !uploaded;
  }

  /** After a crash or a pause, the analysis repeats earlier statuses. Those replace nothing. */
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
