package io.pinwatch.analysis.stages;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.pinwatch.analysis.history.DailyUsages;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.live.job.JobNodes;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCoding;
import io.pinwatch.run.Run;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeUsage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Makes the records that the history keeps of runs. */
final class JobRecords {
  /** Leaves room for the rest within one Kafka record. It is enough for 20,000 nodes. */
  private static final int MOST_NODE_BYTES = 512 << 10;

  private static final int MOST_FINDING_BYTES = 128 << 10;

  private JobRecords() {}

  static WriteBackCache<JobRecord> keptBy(StageContext task) {
    return task.keep("record", StateCoding::toBytes, JobRecords::parse);
  }

  static JobRecord parse(byte[] stored) {
    return StateCoding.parse(stored, JobRecord.parser());
  }

  /** The record that follows a live run's last one. */
  static JobRecord after(JobRecord last, JobStatus status, JobNodes nodes) {
    JobStatus.Builder brief =
        status.toBuilder()
            .clearWhole()
            .clearWindow()
            .setMetrics(MetricsCoding.toRecord(JobStatuses.metrics(status)));
    Optional.ofNullable(JobStatuses.rolling(status))
        .map(MetricsCoding::toRecord)
        .ifPresent(brief::setRolling);
    var usage = new LinkedHashMap<String, NodeUsage.Builder>();
    nodes
        .summaries()
        .forEach(
            summary -> {
              NodeUsage.Builder node =
                  usage.computeIfAbsent(
                      summary.getNode(), name -> NodeUsage.newBuilder().setName(name));
              ActivitySums sums = summary.getWhole();
              node.setCoreSeconds(node.getCoreSeconds() + (float) sums.getAllocatedCoreSeconds())
                  .setCpuSeconds(node.getCpuSeconds() + (float) sums.getCpu());
            });
    return bounded(
        JobRecord.newBuilder()
            .setStatus(brief)
            .setRevision(nodes.revision())
            .setUsage(DailyUsages.after(last, status)),
        usage.values().stream().map(NodeUsage.Builder::build).toList());
  }

  static JobRecord ofUpload(JobStatus status, Run run) {
    var record = JobRecord.newBuilder().setStatus(status);
    if (!status.getJob().getUser().isEmpty()) {
      record.addUploaders(status.getJob().getUser());
    }
    return bounded(
        record,
        run.nodes().stream()
            .map(node -> NodeUsage.newBuilder().setName(node.name()).build())
            .toList());
  }

  /** Adds the nodes, and leaves out the nodes and findings for which there is no room. */
  private static JobRecord bounded(JobRecord.Builder record, List<NodeUsage> nodes) {
    List<FindingRecord> findings =
        firstWithin(MOST_FINDING_BYTES, record.getStatus().getFindingsList());
    record.getStatusBuilder().clearFindings().addAllFindings(findings);
    return record.addAllNodes(firstWithin(MOST_NODE_BYTES, nodes)).build();
  }

  private static <T extends MessageLite> List<T> firstWithin(int mostBytes, List<T> items) {
    var bytes = new AtomicLong();
    return items.stream()
        .takeWhile(
            item -> bytes.addAndGet(CodedOutputStream.computeMessageSize(1, item)) <= mostBytes)
        .toList();
  }

  /** Whether the list should show a new status at once, since more than its figures has changed. */
  static boolean isNews(JobStatus recorded, JobStatus status) {
    return recorded.getEnded() != status.getEnded()
        || recorded.getLost() != status.getLost()
        || !recorded.getDetails().equals(status.getDetails())
        || recorded.getFindingsCount() != status.getFindingsCount()
        || !status.getFindingsList().stream().allMatch(finding -> has(recorded, finding));
  }

  private static boolean has(JobStatus status, FindingRecord finding) {
    return status.getFindingsList().stream()
        .anyMatch(
            other ->
                other.getCause().equals(finding.getCause())
                    && other.getSeverity().equals(finding.getSeverity())
                    && other.hasClosed() == finding.hasClosed());
  }
}
