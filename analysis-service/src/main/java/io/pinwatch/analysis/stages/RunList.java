package io.pinwatch.analysis.stages;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.wire.JobStatus;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one partition as the job list shows them. Any thread may read it. The list is in
 * memory, so beyond its capacity the runs that ended first leave it, and are found on the store.
 */
final class RunList {
  private static final Duration TRIM_INTERVAL = Duration.ofMinutes(1);

  private final StageContext task;
  private final int capacity;
  private final WriteBackCache<JobStatus> statuses;
  private final WriteBackCache<Listing> listings;
  private final Map<String, Listing> byKey = new ConcurrentHashMap<>();
  private Consumer<Listing> onLeaving = _ -> {};
  private int trimAbove;
  private volatile long listedSince;

  RunList(StageContext task, int capacity) {
    this.task = task;
    this.capacity = capacity;
    this.trimAbove = capacity;
    statuses = task.keep("status", JobStatus::toByteArray, RunList::parse);
    listings = task.keep("listing", Listing::toBytes, Listing::parse);
    listings.forEachStored(
        listing -> {
          byKey.put(listing.key(), listing);
          trim();
        });
    task.every(TRIM_INTERVAL, this::trim);
  }

  /** Tells of each run that expires from the list or is crowded out. */
  void onLeaving(Consumer<Listing> listener) {
    onLeaving = listener;
  }

  Collection<Listing> all() {
    return byKey.values();
  }

  /** Runs that ended before this time may be missing from the list. It is 0 if none are. */
  long listedSince() {
    return listedSince;
  }

  @Nullable Listing listed(String key) {
    return byKey.get(key);
  }

  /** Listed or not. */
  @Nullable Listing get(String key) {
    Listing listed = listed(key);
    return listed != null || listedSince == 0
        ? listed
        : task.read(() -> listings.bytes(key)).map(Listing::parse).orElse(null);
  }

  /** Searches the store for the run that goes by an id, if any run has been crowded out. */
  Optional<Listing> storedHolder(String id) {
    return listedSince == 0 ? Optional.empty() : task.read(() -> searchStore(id));
  }

  private @Nullable Listing searchStore(String id) {
    var holders = new ArrayList<Listing>();
    listings.forEachStored(
        JobIds.qualifiedStart(id),
        stored -> {
          // It may have lost the id since it was stored.
          Listing run = stored.id().equals(id) ? get(stored.key()) : null;
          if (run != null && run.id().equals(id)) {
            holders.add(run);
          }
        });
    return holders.stream().max(Comparator.comparingLong(Listing::startedAt)).orElse(null);
  }

  /** A tenth goes at once, so that the sorting is rare. */
  private void trim() {
    if (byKey.size() <= trimAbove) {
      return;
    }
    int spare = Math.ceilDiv(capacity, 10);
    List<Listing> oldest =
        byKey.values().stream()
            .filter(Listing::ended)
            .sorted(Comparator.comparingLong(Listing::sampledAt))
            .limit(byKey.size() - capacity + spare)
            .toList();
    for (Listing run : oldest) {
      listedSince = Math.max(listedSince, run.sampledAt() + 1);
      unlist(run.key());
    }
    trimAbove = Math.max(capacity, byKey.size() + spare);
  }

  private void unlist(String key) {
    Listing run = byKey.remove(key);
    if (run != null) {
      onLeaving.accept(run);
    }
  }

  /** A run's last status, under the id that the run has now. */
  Optional<JobStatus> status(Listing run) {
    return Optional.ofNullable(byKey.get(run.key()))
        .flatMap(_ -> task.read(() -> statuses.bytes(run.key())))
        .map(bytes -> parse(bytes).toBuilder().setId(run.id()).build());
  }

  Listing put(String key, JobStatus status, List<String> nodes) {
    statuses.put(key, status);
    Listing listing = Listing.of(key, status, nodes);
    put(listing);
    return listing;
  }

  void put(Listing listing) {
    byKey.put(listing.key(), listing);
    listings.put(listing.key(), listing);
  }

  /** Drops the listing that has expired from the store, if the key is one's. */
  void expired(String storeKey) {
    Optional.ofNullable(listings.keyOf(storeKey)).ifPresent(this::unlist);
  }

  private static JobStatus parse(byte[] bytes) {
    try {
      return JobStatus.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
