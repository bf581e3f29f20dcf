package io.pinwatch.analysis.stages;

import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.streams.Topology;

/**
 * The three stages as a topology, and what they know on the partitions that run in this process.
 *
 * <pre>
 * frames -- nodes -- summaries -- jobs -- statuses
 * reports ---------------------- reports --/
 * </pre>
 */
public final class Analysis {
  private final StageRunner<NodeStage> nodes;
  private final StageRunner<JobStage> jobs;
  private final StageRunner<ReportStage> reports;

  /** A run's last status, under the run's key. */
  public record Listed(String key, JobStatus status, double waste) {}

  /** A run without its threads, and the id that it goes by. */
  public record Tracked(String id, String runId, JobTracker tracker) {}

  /** Each partition keeps so many runs in its part of the job list. */
  public Analysis(Thresholds thresholds, int listedRuns, MeterRegistry meters) {
    nodes =
        new StageRunner<>("nodes", Topic.FRAMES, task -> new NodeStage(task, thresholds), meters);
    jobs =
        new StageRunner<>(
            "jobs", Topic.SUMMARIES, task -> new JobStage(task, thresholds, listedRuns), meters);
    reports =
        new StageRunner<>(
            "reports", Topic.REPORTS, task -> new ReportStage(task, listedRuns), meters);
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

  /** One digest of each partition's listings, and of the time since which they are complete. */
  public <T> List<PartitionResult<T>> listings(BiFunction<Collection<Listing>, Long, T> digest) {
    return askRunLists(runList -> Stream.of(digest.apply(runList.all(), runList.listedSince())));
  }

  public List<PartitionResult<Listed>> statuses(List<String> keys) {
    return askRunLists(
        runList ->
            keys.stream()
                .map(runList::listed)
                .filter(Objects::nonNull)
                .flatMap(
                    run ->
                        runList
                            .status(run)
                            .map(status -> new Listed(run.key(), status, run.waste()))
                            .stream()));
  }

  public List<PartitionResult<Tracked>> tracked(String id, Predicate<Listing> visible) {
    return jobs.ask(
        stage ->
            stage
                .find(id)
                .filter(visible)
                .flatMap(
                    run ->
                        stage
                            .tracker(run)
                            .map(tracker -> new Tracked(run.id(), run.key(), tracker)))
                .stream());
  }

  public List<PartitionResult<JobOnNode>> jobsOnNodes(List<String> keys) {
    return nodes.ask(stage -> keys.stream().flatMap(key -> stage.jobOnNode(key).stream()));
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

  private <T> List<PartitionResult<T>> askRunLists(Function<RunList, Stream<T>> query) {
    return Stream.concat(
            jobs.ask(stage -> query.apply(stage.runList())).stream(),
            reports.ask(stage -> query.apply(stage.runList())).stream())
        .toList();
  }
}
