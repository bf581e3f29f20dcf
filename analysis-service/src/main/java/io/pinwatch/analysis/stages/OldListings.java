package io.pinwatch.analysis.stages;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/** The job list as release 0.1.0 kept it in a stage's store, until it has become job records. */
final class OldListings {
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final WriteBackCache<byte[]> statuses;
  private final WriteBackCache<byte[]> listings;

  private record Listing(
      String key,
      String id,
      String asked,
      String cluster,
      String user,
      String namespace,
      List<String> nodes,
      boolean ended,
      long startedAt,
      long sampledAt) {}

  /** To be made after the state that replaces it, so that it is deleted last. */
  OldListings(StageContext task) {
    statuses = task.keep("status", bytes -> bytes, bytes -> bytes);
    listings = task.keep("listing", bytes -> bytes, bytes -> bytes);
  }

  /** Each as a record that tells which run it is, and has no figures. */
  void forEach(Consumer<JobRecord> action) {
    listings.forEachStored(bytes -> action.accept(recordOf(parse(bytes))));
  }

  void remove(String runId) {
    statuses.put(runId, null);
    listings.put(runId, null);
  }

  private static JobRecord recordOf(Listing run) {
    var record = JobRecord.newBuilder();
    record
        .getStatusBuilder()
        .setId(run.id())
        .setRunId(run.key())
        .setCluster(run.cluster())
        .setJob(
            JobIdentity.newBuilder()
                .setId(run.asked())
                .setUser(run.user())
                .setNamespace(run.namespace()))
        .setEnded(run.ended())
        .setStartedAt(run.startedAt())
        .setSampledAt(run.sampledAt());
    run.nodes().forEach(node -> record.addNodesBuilder().setName(node));
    return record.build();
  }

  private static Listing parse(byte[] bytes) {
    try {
      return JSON.readValue(bytes, Listing.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
