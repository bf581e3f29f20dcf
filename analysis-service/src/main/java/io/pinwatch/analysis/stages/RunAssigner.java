package io.pinwatch.analysis.stages;

import io.pinwatch.frame.Schedulers;
import io.pinwatch.wire.NodeSummary;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which run a new job-on-node belongs to, and which run holds the id that several ask for.
 *
 * <p>A job-on-node joins a run of the same cluster, id, user and namespace that is running, or that
 * was running on other nodes at the job-on-node's time. Otherwise it starts a run. That run takes
 * the id, unless the holder still runs or is the younger of the two. A run that has long been
 * silent is taken as over by a job-on-node that starts before our eyes.
 */
final class RunAssigner {
  /**
   * A job-on-node whose newest sample is this much older than a run is a replay of an earlier one.
   */
  private static final long EARLY = Duration.ofSeconds(30).toMillis();

  /** Nodes catch up at their own pace, and a batch job's id is seldom used again so soon. */
  private static final long CATCHING_UP = Duration.ofHours(1).toMillis();

  /** The nodes of one launch begin within this time of each other. */
  private static final long LAUNCH = Duration.ofSeconds(5).toMillis();

  private static final long ABANDONED = Duration.ofMinutes(5).toMillis();
  private static final long YOUNG = Duration.ofSeconds(15).toMillis();

  /** How many of an identity's runs a late job-on-node is compared with, newest first. */
  private static final int DEPTH = 100;

  private record Identity(String cluster, String id, String user, String namespace) {
    static Identity of(Listing run) {
      return new Identity(run.cluster(), run.asked(), run.user(), run.namespace());
    }

    static Identity of(NodeSummary jobOnNode) {
      var job = jobOnNode.getJob();
      return new Identity(jobOnNode.getCluster(), job.getId(), job.getUser(), job.getNamespace());
    }
  }

  private final RunList runList;
  private final Map<Identity, SequencedSet<String>> runs = new HashMap<>();
  private final Map<String, String> holders = new ConcurrentHashMap<>();

  RunAssigner(RunList runList) {
    this.runList = runList;
    runList.all().stream()
        .sorted(Comparator.comparingLong(Listing::startedAt))
        .forEach(run -> add(run, listedHolder(run.id())));
    runList.onLeaving(this::remove);
  }

  /** The run that goes by an id or has it as its key. Any thread may ask. */
  @Nullable Listing find(String id) {
    return Optional.ofNullable(runList.get(holders.getOrDefault(id, id)))
        .or(() -> runList.storedHolder(id))
        .orElse(null);
  }

  private @Nullable Listing listedHolder(String id) {
    return runList.listed(holders.getOrDefault(id, id));
  }

  Optional<String> runToJoin(NodeSummary jobOnNode) {
    return runs.getOrDefault(Identity.of(jobOnNode), new LinkedHashSet<>()).reversed().stream()
        .limit(DEPTH)
        .filter(key -> belongs(jobOnNode, Objects.requireNonNull(runList.get(key))))
        .findFirst();
  }

  private static boolean belongs(NodeSummary jobOnNode, Listing run) {
    boolean batch = Schedulers.isBatch(jobOnNode.getJob().getScheduler());
    boolean newNode = !run.nodes().contains(jobOnNode.getNode());
    boolean late = newNode ? !isSeenStarting(jobOnNode) : batch && jobOnNode.getEnded();
    long slack = !late ? 0 : batch ? CATCHING_UP : EARLY;
    if (jobOnNode.getSampledAt() < run.startedAt() - Math.max(EARLY, slack)) {
      return false;
    }
    // A run that is being replayed counts as ended from its first frame on.
    boolean together = newNode && began(jobOnNode) < run.startedAt() + LAUNCH;
    return run.ended()
        ? together || ((newNode || batch) && began(jobOnNode) < run.sampledAt() + slack)
        : !isAbandoned(run, jobOnNode);
  }

  private static boolean isAbandoned(Listing run, NodeSummary jobOnNode) {
    return isSeenStarting(jobOnNode) && began(jobOnNode) > run.sampledAt() + ABANDONED;
  }

  private static boolean isSeenStarting(NodeSummary jobOnNode) {
    return !jobOnNode.getEnded() && jobOnNode.getAge() < YOUNG;
  }

  private static long began(NodeSummary jobOnNode) {
    return jobOnNode.getSampledAt() - jobOnNode.getAge();
  }

  /** Gives the run that a job-on-node starts its id, under which the function lists it. */
  Listing start(NodeSummary jobOnNode, String key, Function<String, Listing> list) {
    Listing holder = find(jobOnNode.getJob().getId());
    Listing run = list.apply(idFor(jobOnNode, key, holder));
    add(run, holder);
    return run;
  }

  private static String idFor(NodeSummary jobOnNode, String key, @Nullable Listing holder) {
    String asked = jobOnNode.getJob().getId();
    boolean free =
        holder == null
            || (holder.ended()
                ? holder.startedAt() <= jobOnNode.getSampledAt()
                : isAbandoned(holder, jobOnNode));
    return free && JobIds.mayBeHeld(asked) ? asked : key;
  }

  /** Notes a new run, and moves the one whose id it takes to its qualified id. */
  private void add(Listing run, @Nullable Listing previous) {
    runs.computeIfAbsent(Identity.of(run), _ -> LinkedHashSet.newLinkedHashSet(1)).add(run.key());
    if (!run.id().equals(run.key())) {
      if (previous != null) {
        runList.put(previous.underItsKey());
      }
      holders.put(run.id(), run.key());
    }
  }

  private void remove(Listing run) {
    holders.remove(run.id(), run.key());
    runs.computeIfPresent(
        Identity.of(run),
        (_, keys) -> {
          keys.remove(run.key());
          return keys.isEmpty() ? null : keys;
        });
  }
}
