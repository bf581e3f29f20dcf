package io.pinwatch.analysis.stages;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * The little about a run that stays in memory, to find it and rank it. Unknown text is empty.
 *
 * @param key its qualified id, which never changes
 * @param id the id that it goes by now
 * @param asked the id that its job asked for
 * @param waste core-seconds, summed over its findings
 */
public record Listing(
    String key,
    String id,
    String asked,
    String cluster,
    String user,
    String namespace,
    String program,
    List<String> nodes,
    boolean ended,
    long startedAt,
    long sampledAt,
    double waste) {

  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  public Listing {
    // Many runs share these.
    cluster = cluster.intern();
    user = user.intern();
    namespace = namespace.intern();
    program = program.intern();
    nodes = nodes.stream().map(String::intern).toList();
  }

  static Listing of(String key, JobStatus status, List<String> nodes) {
    return new Listing(
        key,
        status.getId(),
        status.getJob().getId(),
        status.getCluster(),
        status.getJob().getUser(),
        status.getJob().getNamespace(),
        status.getProgram(),
        nodes,
        status.getEnded(),
        status.getStartedAt(),
        status.getSampledAt(),
        status.getFindingsList().stream().mapToDouble(FindingRecord::getWastedCoreSeconds).sum());
  }

  Listing underItsKey() {
    return new Listing(
        key, key, asked, cluster, user, namespace, program, nodes, ended, startedAt, sampledAt,
        waste);
  }

  byte[] toBytes() {
    try {
      return JSON.writeValueAsBytes(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Listing parse(byte[] bytes) {
    try {
      return JSON.readValue(bytes, Listing.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
