package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.history.History;
import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.history.WasteQuery;
import io.pinwatch.analysis.stages.TrackedRun;
import io.pinwatch.history.EarlierRuns;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.SlowNode;
import io.pinwatch.history.WasteReport;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.tables.LazyNodes;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.report.html.Excerpt;
import io.pinwatch.run.Neighbour;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.access.Viewers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
    return fromHistory(asker -> new VisibleNeighbours(asker).in(history.search(query, asker)));
  }

  public WasteReport waste(WasteQuery query) {
    return fromHistory(asker -> history.waste(query, asker));
  }

  public Optional<EarlierRuns> earlierRuns(String runId) {
    return fromHistory(asker -> history.earlierRuns(runId, asker));
  }

  public List<SlowNode> slowNodes() {
    return fromHistory(history::slowNodes);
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
    return run(id, 1);
  }

  /**
   * The same, as one of so many runs in an answer. The nodes of a large run are {@link LazyNodes},
   * which any thread may read, and which may throw a 503 too.
   */
  public Optional<Run> run(String id, int runs) {
    int mostRows = Excerpt.MOST_ROWS / runs;
    return isUpload(id)
        ? uploaded(id).map(run -> runs == 1 ? run : lazyIfLarge(id, run, mostRows))
        : live(id, job -> job.whole(mostRows));
  }

  /** What a page with so many runs shows of a job. */
  public Optional<Run> excerpt(String id, String chosenNode, int runs) {
    return isUpload(id)
        ? uploaded(id).map(run -> Excerpt.of(run, chosenNode, runs))
        : live(id, job -> Excerpt.of(job, chosenNode, runs));
  }

  static boolean isUpload(String id) {
    return UploadId.ofJob(id).isPresent();
  }

  private Optional<Run> uploaded(String id) {
    return uploadedRuns(id, false).stream().findFirst();
  }

  private List<Run> uploadedRuns(String id, boolean wholeFile) {
    var neighbours = new VisibleNeighbours(viewer.get());
    return replicas.ask(new Question.Uploaded(id, wholeFile)).items().stream()
        .map(run -> neighbours.in(run, Neighbour::runId))
        .toList();
  }

  /** An upload is stored in one piece, so it is read again when its nodes are needed. */
  private Run lazyIfLarge(String id, Run run, int mostRows) {
    long rows = LazyNodes.rowsHeld(run.nodes());
    Supplier<Iterator<Node>> again =
        () ->
            replicas.ask(new Question.Uploaded(id, false)).items().stream()
                .findFirst()
                .orElseThrow(HttpErrors::noSuchJob)
                .nodes()
                .iterator();
    return rows <= mostRows ? run : run.withNodes(new LazyNodes(run.nodes().size(), rows, again));
  }

  private Optional<Run> live(String id, Function<RunAssembler, Run> assemble) {
    return tracked(id)
        .or(() -> arrayElement(id))
        .map(job -> new RunAssembler(job.status(), job.tracker(), this::stays, clock.millis()))
        .map(assemble)
        .map(this::withNeighbours);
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
    return isUpload(id) ? uploadedRuns(id, true) : List.of();
  }

  private List<JobOnNode> stays(List<String> keys) {
    Answer<JobOnNode> answer = replicas.ask(new Question.JobsOnNodes(keys));
    if (answer.items().size() < keys.size() && answer.mayBeReplaying()) {
      throw HttpErrors.notReady();
    }
    return answer.items();
  }

  private Run withNeighbours(Run run) {
    List<String> stays =
        run.findings().stream()
            .flatMap(finding -> finding.neighbours().stream())
            .flatMap(other -> Stream.ofNullable(other.jobOnNode()))
            .distinct()
            .toList();
    var runIds = new HashMap<String, String>();
    if (!stays.isEmpty()) {
      // A link is not worth a 503.
      replicas
          .askThoseThatAnswer(new Question.RunsOfStays(stays))
          .items()
          .forEach(found -> runIds.put(found.jobOnNode(), found.runId()));
    }
    return new VisibleNeighbours(viewer.get()).in(run, other -> runIds.get(other.jobOnNode()));
  }
}
