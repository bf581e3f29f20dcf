package io.pinwatch.analysis.stages;

import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.JobTracker;
import io.pinwatch.live.Stint;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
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
  private final Step<NodeStage> nodes;
  private final Step<JobStage> jobs;
  private final Step<ReportStage> reports;

  public Analysis(Thresholds thresholds, MeterRegistry meters) {
    nodes = new Step<>("nodes", task -> new NodeStage(task, thresholds), meters);
    jobs = new Step<>("jobs", task -> new JobStage(task, thresholds), meters);
    reports = new Step<>("reports", ReportStage::new, meters);
  }

  public Topology topology(Function<Topic, String> names, Duration history) {
    var topology = new Topology();
    String summaries = names.apply(Topic.SUMMARIES);
    String statuses = names.apply(Topic.STATUSES);
    String rejects = names.apply(Topic.DEAD_LETTERS);
    nodes.addTo(topology, names.apply(Topic.FRAMES), summaries, rejects, history);
    jobs.addTo(topology, summaries, statuses, rejects, history);
    reports.addTo(topology, names.apply(Topic.REPORTS), statuses, rejects, history);
    return topology;
  }

  public void forEachListing(Consumer<Listing> action) {
    jobs.stages().forEach(stage -> stage.catalog().all().forEach(action));
    reports.stages().forEach(stage -> stage.catalog().all().forEach(action));
  }

  public List<KnownNode> nodesHeardSince(long epochMillis) {
    return nodes.stages().stream()
        .flatMap(stage -> stage.nodesHeardSince(epochMillis).stream())
        .toList();
  }

  public Optional<Run> run(String id) {
    if (UploadId.ofJob(id).isPresent()) {
      return first(reports, stage -> stage.run(id));
    }
    return first(jobs, stage -> stage.find(id))
        .flatMap(
            listing ->
                tracker(listing).map(tracker -> tracker.toRun(listing.id(), stints(tracker))));
  }

  public Optional<JobStatus> status(Listing listing) {
    return first(jobs, stage -> stage.catalog().status(listing))
        .or(() -> first(reports, stage -> stage.catalog().status(listing)));
  }

  private Optional<JobTracker> tracker(Listing listing) {
    return first(jobs, stage -> stage.tracker(listing));
  }

  private List<Stint> stints(JobTracker tracker) {
    return tracker.stintKeys().stream()
        .flatMap(key -> first(nodes, stage -> stage.stint(key)).stream())
        .toList();
  }

  private static <S extends Stage, T> Optional<T> first(
      Step<S> step, Function<S, Optional<T>> query) {
    return step.stages().stream().map(query).flatMap(Optional::stream).findFirst();
  }
}
