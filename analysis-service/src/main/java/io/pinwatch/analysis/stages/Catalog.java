package io.pinwatch.analysis.stages;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.analysis.state.Kept;
import io.pinwatch.wire.JobStatus;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The runs of one partition as the job list shows them. Any thread may read it. */
final class Catalog {
  private final Task task;
  private final Kept<JobStatus> statuses;
  private final Kept<Listing> listings;
  private final Map<String, Listing> byKey = new ConcurrentHashMap<>();

  Catalog(Task task) {
    this.task = task;
    statuses = task.keep("status", JobStatus::toByteArray, Catalog::parse);
    listings = task.keep("listing", Listing::toBytes, Listing::parse);
    listings.forEachStored(listing -> byKey.put(listing.key(), listing));
  }

  Collection<Listing> all() {
    return byKey.values();
  }

  @Nullable Listing get(String key) {
    return byKey.get(key);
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

  /** Drops and returns the listing that has expired from the shelf, if the key is one's. */
  @Nullable Listing expired(String shelfKey) {
    String key = listings.keyOf(shelfKey);
    return key == null ? null : byKey.remove(key);
  }

  private static JobStatus parse(byte[] bytes) {
    try {
      return JobStatus.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
