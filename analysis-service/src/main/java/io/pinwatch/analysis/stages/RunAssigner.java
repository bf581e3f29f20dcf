package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.wire.JobIdClaims;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which run a job's new stay on a node belongs to, and which run holds the id that several
 * ask for.
 *
 * <p>A stay joins a run of the same cluster, id, user and namespace that is running, or that was
 * running on other nodes at the stay's time. Otherwise it starts a run. That run takes the id,
 * unless the holder still runs or is the younger of the two. A run that has long been silent counts
 * as over for a stay that is seen from its start.
 */
final class RunAssigner {
  /** A stay whose newest sample is this much older than a run is a replay of an earlier run. */
  private static final long EARLY = Duration.ofSeconds(30).toMillis();

  /** Nodes catch up at their own pace, and a batch job's id is seldom used again so soon. */
  private static final long CATCHING_UP = Duration.ofHours(1).toMillis();

  /** The nodes of one launch begin within this time of each other. */
  private static final long LAUNCH = Duration.ofSeconds(5).toMillis();

  private static final long ABANDONED = Duration.ofMinutes(5).toMillis();
  private static final long YOUNG = Duration.ofSeconds(15).toMillis();

  /** How many of an id's ended runs a late stay is compared with. */
  private static final int DEPTH = 100;

  /** When and where a run has been seen. A lost run has not ended, since it may report again. */
  record Span(boolean ended, long startedAt, long sampledAt, Predicate<String> hasNode) {}

  private final StageContext task;
  private final WriteBackCache<JobRecord> records;
  private final WriteBackCache<JobIdClaims> claims;
  private final Function<JobRecord, Span> spans;
  private final Consumer<JobRecord> onRenamed;

  RunAssigner(
      StageContext task,
      WriteBackCache<JobRecord> records,
      Function<JobRecord, Span> spans,
      Consumer<JobRecord> onRenamed) {
    this.task = task;
    this.records = records;
    this.claims = task.keep("claims", StateCoding::toBytes, RunAssigner::parse);
    this.spans = spans;
    this.onRenamed = onRenamed;
  }

  /**
   * The visible run that has this run id, or else holds this id, or else was the last to ask for
   * it. Any thread may ask.
   */
  Optional<JobRecord> find(String id, Predicate<JobIdentity> visible) {
    JobIdClaims known =
        task.read(() -> JobIds.mayBeHeld(id) ? claims.bytes(id) : null)
            .map(RunAssigner::parse)
            .orElse(JobIdClaims.getDefaultInstance());
    return Stream.concat(
            Stream.of(id, known.getHolder()), known.getRunIdsList().reversed().stream())
        .flatMap(runId -> task.read(() -> records.bytes(runId)).stream())
        .map(JobRecords::parse)
        .filter(record -> visible.test(record.getStatus().getJob()))
        .findFirst();
  }

  Optional<String> runToJoin(NodeSummary stay) {
    return recordsOf(claimsOf(stay.getJob().getId()).getRunIdsList().reversed())
        .filter(record -> isSameJob(stay, record.getStatus()) && belongs(stay, spans.apply(record)))
        .map(record -> record.getStatus().getRunId())
        .findFirst();
  }

  private static boolean isSameJob(NodeSummary stay, JobStatus run) {
    return stay.getCluster().equals(run.getCluster())
        && stay.getJob().getUser().equals(run.getJob().getUser())
        && stay.getJob().getNamespace().equals(run.getJob().getNamespace());
  }

  private static boolean belongs(NodeSummary stay, Span run) {
    boolean batch = Schedulers.isBatch(stay.getJob().getScheduler());
    boolean newNode = !run.hasNode().test(stay.getNode());
    boolean late = newNode ? !isSeenStarting(stay) : batch && stay.getEnded();
    long slack = !late ? 0 : batch ? CATCHING_UP : EARLY;
    if (stay.getSampledAt() < run.startedAt() - Math.max(EARLY, slack)) {
      return false;
    }
    // A run that is being replayed counts as ended from its first frame on.
    boolean together = newNode && began(stay) < run.startedAt() + LAUNCH;
    return run.ended()
        ? together || ((newNode || batch) && began(stay) < run.sampledAt() + slack)
        : !isAbandoned(run, stay);
  }

  private static boolean isAbandoned(Span run, NodeSummary stay) {
    return isSeenStarting(stay) && began(stay) > run.sampledAt() + ABANDONED;
  }

  private static boolean isSeenStarting(NodeSummary stay) {
    return !stay.getEnded() && stay.getAge() < YOUNG;
  }

  private static long began(NodeSummary stay) {
    return stay.getSampledAt() - stay.getAge();
  }

  /** Notes the run that a stay starts, and returns the id that it goes by. */
  String start(NodeSummary stay, String runId) {
    String asked = stay.getJob().getId();
    JobRecord holder = holderOf(asked);
    boolean takes = JobIds.mayBeHeld(asked) && (holder == null || yields(holder, stay));
    add(asked, runId, takes);
    return takes ? asked : runId;
  }

  private boolean yields(JobRecord holder, NodeSummary stay) {
    Span run = spans.apply(holder);
    return (run.ended() || holder.getStatus().getLost())
        ? run.startedAt() <= stay.getSampledAt()
        : isAbandoned(run, stay);
  }

  /** Notes a run that already has its record. Such runs may come in any order. */
  void adopt(JobStatus run) {
    String asked = run.getJob().getId();
    JobRecord holder = holderOf(asked);
    boolean holds =
        run.getId().equals(asked)
            && (holder == null || holder.getStatus().getStartedAt() <= run.getStartedAt());
    if (!holds) {
      rename(run.getRunId());
    }
    add(asked, run.getRunId(), holds);
    JobIdClaims known = claimsOf(asked);
    List<String> inOrder =
        recordsOf(known.getRunIdsList())
            .map(JobRecord::getStatus)
            .sorted(Comparator.comparingLong(JobStatus::getStartedAt))
            .map(JobStatus::getRunId)
            .toList();
    claims.put(asked, known.toBuilder().clearRunIds().addAllRunIds(inOrder).build());
  }

  /** Keeps an id's claims from expiring before its runs do. */
  void renew(String asked) {
    claims.put(asked, claimsOf(asked));
  }

  private void add(String asked, String runId, boolean takesId) {
    JobIdClaims before = claimsOf(asked);
    var after = JobIdClaims.newBuilder().setHolder(takesId ? runId : before.getHolder());
    if (!after.getHolder().equals(before.getHolder())) {
      rename(before.getHolder());
    }
    List<String> others =
        before.getRunIdsList().stream().filter(other -> !other.equals(runId)).toList();
    int spare = Math.max(0, others.size() - DEPTH);
    recordsOf(others.subList(0, spare))
        .map(JobRecord::getStatus)
        .filter(run -> !run.getEnded())
        .forEach(run -> after.addRunIds(run.getRunId()));
    claims.put(
        asked, after.addAllRunIds(others.subList(spare, others.size())).addRunIds(runId).build());
  }

  /** From now on, the run goes by its run id. */
  private void rename(String runId) {
    JobRecord record = runId.isEmpty() ? null : records.get(runId);
    if (record != null) {
      onRenamed.accept(
          record.toBuilder().setStatus(record.getStatus().toBuilder().setId(runId)).build());
    }
  }

  private @Nullable JobRecord holderOf(String asked) {
    String holder = claimsOf(asked).getHolder();
    return holder.isEmpty() ? null : records.get(holder);
  }

  private JobIdClaims claimsOf(String asked) {
    return Objects.requireNonNullElse(claims.get(asked), JobIdClaims.getDefaultInstance());
  }

  private Stream<JobRecord> recordsOf(List<String> runIds) {
    return runIds.stream().flatMap(runId -> Stream.ofNullable(records.get(runId)));
  }

  private static JobIdClaims parse(byte[] stored) {
    return StateCoding.parse(stored, JobIdClaims.parser());
  }
}
