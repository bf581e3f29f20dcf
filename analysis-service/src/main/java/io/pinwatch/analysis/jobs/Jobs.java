package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.access.Viewers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Every question about jobs, for the API and the pages, as the sender of the request may see them.
 * The calls block, and must be made on the request's thread. They answer for all replicas, or throw
 * a 503.
 */
@Singleton
public class Jobs {
  private final Replicas replicas;
  private final Supplier<Viewer> viewer;
  private final InstantSource clock;

  @Inject
  Jobs(Replicas replicas, Viewers viewers) {
    this(replicas, viewers::current, InstantSource.system());
  }

  Jobs(Replicas replicas, Supplier<Viewer> viewer, InstantSource clock) {
    this.replicas = replicas;
    this.viewer = viewer;
    this.clock = clock;
  }

  /** In the order of {@link Ranking}. */
  public JobPage search(JobQuery query) {
    List<Ranking> rankings =
        replicas.ask(new Question.Search(query, viewer.get(), clock.millis())).items();
    List<String> keys =
        rankings.stream()
            .flatMap(ranking -> ranking.best().stream())
            .sorted(Ranking.ORDER)
            .skip(query.offset())
            .limit(query.limit())
            .map(Ranking.Rank::key)
            .toList();
    List<JobPage.Row> rows =
        inOrder(keys, replicas.ask(new Question.Statuses(keys)).items(), Analysis.Listed::key)
            .stream()
            .map(
                listed ->
                    JobPage.Row.of(
                        JobStatuses.asOf(listed.status(), clock.millis()), listed.waste()))
            .toList();
    long listedSince = rankings.stream().mapToLong(Ranking::listedSince).max().orElse(0);
    return new JobPage(
        rows,
        rankings.stream().mapToInt(Ranking::total).sum(),
        listedSince == 0 ? null : listedSince);
  }

  /** A job in full. Its {@link Run#job()} is never null. */
  public Optional<Run> run(String id) {
    if (UploadId.ofJob(id).isPresent()) {
      return replicas.ask(new Question.Uploaded(id, false)).items().stream().findFirst();
    }
    return replicas.ask(new Question.Tracker(id, viewer.get())).items().stream()
        .findFirst()
        .map(this::withThreads);
  }

  /** All runs of the file that a job was uploaded in, itself too. Empty for a live job. */
  public List<Run> siblings(String id) {
    return UploadId.ofJob(id).isPresent()
        ? replicas.ask(new Question.Uploaded(id, true)).items()
        : List.of();
  }

  private Run withThreads(Analysis.Tracked job) {
    List<String> keys = List.copyOf(job.tracker().jobOnNodeKeys());
    Answer<JobOnNode> answer = replicas.ask(new Question.JobsOnNodes(keys));
    List<JobOnNode> jobsOnNodes = inOrder(keys, answer.items(), JobOnNode::key);
    boolean whole = jobsOnNodes.size() == keys.size();
    if (!whole && answer.mayBeReplaying()) {
      throw HttpErrors.notReady();
    }
    Run run =
        RunAssembler.of(
            job.tracker().status(job.id()).toBuilder().setRunId(job.runId()).build(),
            job.tracker().nodes(),
            jobsOnNodes,
            clock.millis());
    return whole
        ? run
        : run.withNote("Some nodes count in the totals, but their threads are no longer kept.");
  }

  private static <T> List<T> inOrder(
      List<String> keys, Collection<T> items, Function<T, String> keyOf) {
    Map<String, T> byKey =
        items.stream().collect(Collectors.toMap(keyOf, item -> item, (first, _) -> first));
    return keys.stream().flatMap(key -> Optional.ofNullable(byKey.get(key)).stream()).toList();
  }
}
