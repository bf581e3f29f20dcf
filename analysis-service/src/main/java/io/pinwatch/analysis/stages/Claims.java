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
 * Decides which run a new stint belongs to, and which run holds the id that several ask for.
 *
 * <p>A stint joins a run of the same cluster, id, user and namespace that is running, or that was
 * running on other nodes at the stint's time. Otherwise it starts a run. That run takes the id,
 * unless the holder still runs or is the younger of the two. A run that has long been silent is
 * taken as over by a stint that starts before our eyes.
 */
final class Claims {
  /** A stint whose newest sample is this much older than a run is a replay of an earlier one. */
  private static final long EARLY = Duration.ofSeconds(30).toMillis();

  /** Nodes catch up at their own pace, and a batch job's id is seldom used again so soon. */
  private static final long CATCHING_UP = Duration.ofHours(1).toMillis();

  /** The nodes of one launch begin within this time of each other. */
  private static final long LAUNCH = Duration.ofSeconds(5).toMillis();

  private static final long ABANDONED = Duration.ofMinutes(5).toMillis();
  private static final long YOUNG = Duration.ofSeconds(15).toMillis();

  /** How many of an identity's runs a late stint is compared with, newest first. */
  private static final int DEPTH = 100;

  private record Identity(String cluster, String id, String user, String namespace) {
    static Identity of(Listing run) {
      return new Identity(run.cluster(), run.asked(), run.user(), run.namespace());
    }

    static Identity of(NodeSummary stint) {
      var job = stint.getJob();
      return new Identity(stint.getCluster(), job.getId(), job.getUser(), job.getNamespace());
    }
  }

  private final Catalog catalog;
  private final Map<Identity, SequencedSet<String>> runs = new HashMap<>();
  private final Map<String, String> holders = new ConcurrentHashMap<>();

  Claims(Catalog catalog) {
    this.catalog = catalog;
    catalog.all().stream()
        .sorted(Comparator.comparingLong(Listing::startedAt))
        .forEach(run -> add(run, listedHolder(run.id())));
    catalog.onLeaving(this::remove);
  }

  /** The run that goes by an id or has it as its key. Any thread may ask. */
  @Nullable Listing find(String id) {
    return Optional.ofNullable(catalog.get(holders.getOrDefault(id, id)))
        .or(() -> catalog.shelvedHolder(id))
        .orElse(null);
  }

  private @Nullable Listing listedHolder(String id) {
    return catalog.listed(holders.getOrDefault(id, id));
  }

  Optional<String> runToJoin(NodeSummary stint) {
    return runs.getOrDefault(Identity.of(stint), new LinkedHashSet<>()).reversed().stream()
        .limit(DEPTH)
        .filter(key -> belongs(stint, Objects.requireNonNull(catalog.get(key))))
        .findFirst();
  }

  private static boolean belongs(NodeSummary stint, Listing run) {
    boolean batch = Schedulers.isBatch(stint.getJob().getScheduler());
    boolean newNode = !run.nodes().contains(stint.getNode());
    boolean late = newNode ? !isSeenStarting(stint) : batch && stint.getEnded();
    long slack = !late ? 0 : batch ? CATCHING_UP : EARLY;
    if (stint.getSampledAt() < run.startedAt() - Math.max(EARLY, slack)) {
      return false;
    }
    // A run that is being replayed counts as ended from its first frame on.
    boolean together = newNode && began(stint) < run.startedAt() + LAUNCH;
    return run.ended()
        ? together || ((newNode || batch) && began(stint) < run.sampledAt() + slack)
        : !isAbandoned(run, stint);
  }

  private static boolean isAbandoned(Listing run, NodeSummary stint) {
    return isSeenStarting(stint) && began(stint) > run.sampledAt() + ABANDONED;
  }

  private static boolean isSeenStarting(NodeSummary stint) {
    return !stint.getEnded() && stint.getAge() < YOUNG;
  }

  private static long began(NodeSummary stint) {
    return stint.getSampledAt() - stint.getAge();
  }

  /** Gives the run that a stint starts its id, under which the function lists it. */
  Listing start(NodeSummary stint, String key, Function<String, Listing> list) {
    Listing holder = find(stint.getJob().getId());
    Listing run = list.apply(idFor(stint, key, holder));
    add(run, holder);
    return run;
  }

  private static String idFor(NodeSummary stint, String key, @Nullable Listing holder) {
    String asked = stint.getJob().getId();
    boolean free =
        holder == null
            || (holder.ended()
                ? holder.startedAt() <= stint.getSampledAt()
                : isAbandoned(holder, stint));
    return free && JobIds.mayBeHeld(asked) ? asked : key;
  }

  /** Notes a new run, and moves the one whose id it takes to its qualified id. */
  private void add(Listing run, @Nullable Listing previous) {
    runs.computeIfAbsent(Identity.of(run), _ -> LinkedHashSet.newLinkedHashSet(1)).add(run.key());
    if (!run.id().equals(run.key())) {
      if (previous != null) {
        catalog.put(previous.underItsKey());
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
