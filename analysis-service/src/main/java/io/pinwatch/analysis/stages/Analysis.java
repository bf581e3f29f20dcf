package io.pinwatch.analysis.stages;

import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.topics.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.streams.Topology;

/**
 * The three stages as a topology, and what they know on the partitions that run in this process.
 *
 * <pre>
 * frames -- nodes -- summaries -- jobs -- statuses, job records
 * reports ---------------------- reports --/
 * </pre>
 */
public final class Analysis {
  private final StageRunner<NodeStage> nodes;
  private final StageRunner<JobStage> jobs;
  private final StageRunner<ReportStage> reports;

  /** A running job is lost when no summary of it has come for the given time. */
  public Analysis(Thresholds thresholds, Duration lostAfter, MeterRegistry meters) {
    nodes =
        new StageRunner<>("nodes", Topic.FRAMES, task -> new NodeStage(task, thresholds), meters);
    jobs =
        new StageRunner<>(
            "jobs", Topic.SUMMARIES, task -> new JobStage(task, thresholds, lostAfter), meters);
    reports = new StageRunner<>("reports", Topic.REPORTS, ReportStage::new, meters);
  }

  public Topology topology(Function<Topic, String> names, Duration history) {
    var topology = new Topology();
    nodes.addTo(topology, names, Topic.SUMMARIES, history);
    jobs.addTo(topology, names, Topic.STATUSES, history);
    reports.addTo(topology, names, Topic.STATUSES, history);
    return topology;
  }

  public List<KnownNode> nodesHeardSince(long epochMillis) {
    return nodes.ask(stage -> stage.nodesHeardSince(epochMillis).stream()).stream()
        .flatMap(share -> share.items().stream())
        .toList();
  }

  /** What the reader makes of each partition's nodes. */
  public <T> List<PartitionResult<T>> ofNodesHeardSince(
      long epochMillis, Function<List<KnownNode>, T> reader) {
    return nodes.ask(stage -> Stream.of(reader.apply(stage.nodesHeardSince(epochMillis))));
  }

  public List<PartitionResult<TrackedRun>> tracked(String id, Viewer viewer) {
    return jobs.ask(stage -> stage.find(id, viewer).stream());
  }

  public List<PartitionResult<JobOnNode>> jobsOnNodes(List<String> keys) {
    return nodes.ask(stage -> keys.stream().flatMap(key -> stage.jobOnNode(key).stream()));
  }

  public List<PartitionResult<RunOfStay>> runsOfStays(List<String> keys) {
    return jobs.ask(stage -> keys.stream().flatMap(key -> stage.runOf(key).stream()));
  }

  public List<PartitionResult<Run>> uploadedRun(String id) {
    return reports.ask(stage -> stage.run(id).stream());
  }

  public List<PartitionResult<Run>> uploadedRuns(UploadId upload) {
    return reports.ask(
        stage ->
            IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> stage.run(upload.jobId(i)))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow));
  }
}
