package io.pinwatch.live.job;

import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.MetricsCoding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.Scheduler;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a job's status, so that its page, its row in the list and its series agree. */
public final class JobStatuses {
  private JobStatuses() {}

  public static Job job(JobStatus status) {
    JobIdentity identity = status.getJob();
    JobDetails details = status.getDetails();
    Scheduler scheduler = identity.getScheduler();
    return new Job(
        status.getId(),
        orNull(status.getRunId()),
        status.getLost() ? Job.State.LOST : status.getEnded() ? Job.State.ENDED : Job.State.RUNNING,
        orNull(status.getCluster()),
        orNull(identity.getUser()),
        orNull(identity.getNamespace()),
        scheduler == Scheduler.SCHEDULER_NONE || scheduler == Scheduler.UNRECOGNIZED
            ? null
            : scheduler.name().toLowerCase(Locale.ROOT),
        orNull(details.getName()),
        orNull(details.getAccount()),
        orNull(details.getPartition()),
        orNull(details.getArrayId()),
        orNull(details.getArrayIndex()),
        status.getGrantedCores() == 0 ? null : status.getGrantedCores(),
        List.copyOf(status.getStepsList()),
        orNull(details.getWorkload()),
        orNull(status.getFile()),
        status.getStartedAt(),
        status.getSampledAt(),
        status.getSilentNodes() == 0 ? null : status.getSilentNodes());
  }

  public static @Nullable String program(JobStatus status) {
    return orNull(status.getProgram());
  }

  public static Metrics metrics(JobStatus status) {
    return status.hasMetrics()
        ? MetricsCoding.parse(status.getMetrics())
        : MetricsCalculator.of(status.getWhole());
  }

  public static @Nullable Metrics rolling(JobStatus status) {
    if (status.hasRolling()) {
      return MetricsCoding.parse(status.getRolling());
    }
    return status.hasWindow() ? MetricsCalculator.of(status.getWindow()) : null;
  }

  public static double wastedCoreSeconds(JobStatus status) {
    return status.getFindingsList().stream().mapToDouble(FindingRecord::getWastedCoreSeconds).sum();
  }

  /** The status at a later time, by which all of the job's nodes may be silent. */
  public static JobStatus asOf(JobStatus status, long now) {
    return !status.getEnded() && JobNodes.isSilent(status.getSampledAt(), now)
        ? allSilent(status).build()
        : status;
  }

  /**
   * The status of a running job whose nodes are given up. Its findings close at its last sample.
   * The job's tracker is not told, so the job goes on unchanged if a node reports again.
   */
  public static JobStatus asLost(JobStatus status) {
    JobStatus.Builder lost = allSilent(status).setEnded(true).setLost(true);
    for (FindingRecord.Builder finding : lost.getFindingsBuilderList()) {
      if (!finding.hasClosed()) {
        finding.setClosed(Math.max(finding.getOpened(), status.getWhole().getWall()));
      }
    }
    return lost.build();
  }

  private static JobStatus.Builder allSilent(JobStatus status) {
    return status.toBuilder().clearWindow().clearRolling().setSilentNodes(status.getRunningNodes());
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
