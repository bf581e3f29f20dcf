package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.history.History;
import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.history.WasteQuery;
import io.pinwatch.analysis.stages.TrackedRun;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.WasteReport;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.access.Viewers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Every question about jobs, for the API and the pages, as the sender of the request may see them.
 * Lists and totals come from the history, and one job's threads from the replicas that hold them.
 * The calls block, must be made on the request's thread, and throw a 503 if their source is away.
 */
@Singleton
public class Jobs {
  private static final Logger LOG = Logger.getLogger(Jobs.class);
  private static final Pattern ARRAY_ELEMENT = Pattern.compile("[^_]+_\\d+");

  private final Replicas replicas;
  private final History history;
  private final Supplier<Viewer> viewer;
  private final InstantSource clock;

  private interface HistoryQuery<T> {
    T run(Viewer viewer) throws SQLException;
  }

  @Inject
  Jobs(Replicas replicas, History history, Viewers viewers) {
    this(replicas, history, viewers::current, InstantSource.system());
  }

  Jobs(Replicas replicas, History history, Supplier<Viewer> viewer, InstantSource clock) {
    this.replicas = replicas;
    this.history = history;
    this.viewer = viewer;
    this.clock = clock;
  }

  public JobPage search(JobQuery query) {
    return fromHistory(asker -> history.search(query, asker));
  }

  public WasteReport waste(WasteQuery query) {
    return fromHistory(asker -> history.waste(query, asker));
  }

  private <T> T fromHistory(HistoryQuery<T> query) {
    try {
      return query.run(viewer.get());
    } catch (SQLException e) {
      // An outage is logged once, by the history's writer.
      LOG.debug("A query of the history failed", e);
      throw HttpErrors.noDatabase();
    }
  }

  /**
   * A job in full, by its id, its run id or its place in an array. Its {@link Run#job()} is never
   * null.
   */
  public Optional<Run> run(String id) {
    if (UploadId.ofJob(id).isPresent()) {
      return replicas.ask(new Question.Uploaded(id, false)).items().stream().findFirst();
    }
    return tracked(id).or(() -> arrayElement(id)).map(this::withThreads);
  }

  private Optional<TrackedRun> tracked(String id) {
    return replicas.ask(new Question.Tracker(id, viewer.get())).items().stream().findFirst();
  }

  private Optional<TrackedRun> arrayElement(String id) {
    return ARRAY_ELEMENT.matcher(id).matches()
        ? fromHistory(asker -> history.arrayElement(id, asker))
            .flatMap(job -> tracked(job.permanentId()))
        : Optional.empty();
  }

  /** All runs of the file that a job was uploaded in, itself too. Empty for a live job. */
  public List<Run> siblings(String id) {
    return UploadId.ofJob(id).isPresent()
        ? replicas.ask(new Question.Uploaded(id, true)).items()
        : List.of();
  }

  private Run withThreads(TrackedRun job) {
    List<String> keys = List.copyOf(job.tracker().jobOnNodeKeys());
    Answer<JobOnNode> answer = replicas.ask(new Question.JobsOnNodes(keys));
    List<JobOnNode> jobsOnNodes = inOrder(keys, answer.items(), JobOnNode::key);
    boolean whole = jobsOnNodes.size() == keys.size();
    if (!whole && answer.mayBeReplaying()) {
      throw HttpErrors.notReady();
    }
    Run run = RunAssembler.of(job.status(), job.tracker().nodes(), jobsOnNodes, clock.millis());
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
