package io.pinwatch.run;

import io.pinwatch.wire.NeighbourRecord;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Another job that takes a job's PUs.
 *
 * @param job its id; null for the jobs that the reader may not see
 * @param runId names its run for good, where that is known
 * @param jobOnNode the key of its stay on the node, by which the analysis finds the run id
 * @param pus the most of the job's PUs that it took on one node in one window
 */
public record Neighbour(
    @Nullable String job,
    @Nullable String runId,
    @Nullable String user,
    @Nullable String namespace,
    @Nullable String jobOnNode,
    double pus) {
  public static final int MOST = 8;

  public static final Comparator<Neighbour> WORST_FIRST =
      Comparator.comparingDouble(Neighbour::pus).reversed();

  /** The jobs of other users, together. */
  public static Neighbour hidden(double pus) {
    return new Neighbour(null, null, null, null, null, pus);
  }

  /** One entry for each job, the worst first. If there are too many, the earlier entries stay. */
  public static List<Neighbour> merged(List<Neighbour> first, List<Neighbour> second) {
    if (second.isEmpty()) {
      return first;
    }
    var byJob = new LinkedHashMap<String, Neighbour>();
    Stream.concat(first.stream(), second.stream())
        .forEach(
            each ->
                byJob.merge(
                    each.job + "\0" + each.user + "\0" + each.namespace,
                    each,
                    (one, other) -> other.pus > one.pus ? other : one));
    return byJob.values().stream().limit(MOST).sorted(WORST_FIRST).toList();
  }

  /** As it is shown: without the key of its stay. */
  public Neighbour withRunId(@Nullable String known) {
    return new Neighbour(job, known, user, namespace, null, pus);
  }

  /** In words, such as "job 4711 of ada". */
  public String label() {
    String owner = namespace != null ? " in " + namespace : user != null ? " of " + user : "";
    return job == null ? "another user's job" : "job " + job + owner;
  }

  public static Neighbour of(NeighbourRecord record) {
    return new Neighbour(
        record.getJob().isEmpty() ? null : record.getJob(),
        null,
        record.getUser().isEmpty() ? null : record.getUser(),
        record.getNamespace().isEmpty() ? null : record.getNamespace(),
        record.getJobOnNode().isEmpty() ? null : record.getJobOnNode(),
        record.getPus());
  }

  NeighbourRecord toRecord() {
    return NeighbourRecord.newBuilder()
        .setJob(Objects.requireNonNullElse(job, ""))
        .setUser(Objects.requireNonNullElse(user, ""))
        .setNamespace(Objects.requireNonNullElse(namespace, ""))
        .setJobOnNode(Objects.requireNonNullElse(jobOnNode, ""))
        .setPus(pus)
        .build();
  }
}
