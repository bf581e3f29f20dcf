package io.pinwatch.live.job;

import io.pinwatch.measure.SumMerger;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.JobState;
import io.pinwatch.wire.NodeSummary;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where and when a job has run: the newest summary of each stay on a node, on the job's clock. */
public final class JobNodes {
  private static final long SILENT_MILLIS = 60_000;

  /** Beyond this many ended stays on one node, the older half is kept only as sums. */
  public static final int MOST_ENDED = 32;

  /** Starts the key of such sums. A stay's key starts with a digit. */
  private static final String FOLDED = "folded/";

  /**
   * One stay on one node.
   *
   * @param offset its start, in seconds on the job's clock
   */
  public record Part(NodeSummary summary, double offset) {
    public double time() {
      return offset + summary.getAge() / 1000.0;
    }

    double end() {
      return offset + summary.getWhole().getWall();
    }
  }

  private final Map<String, Part> parts = new LinkedHashMap<>();
  private long origin;
  private int running;

  /** Returns the part as it now stands, or null if the summary is a repeat. */
  @Nullable Part accept(NodeSummary summary) {
    Part before = parts.get(summary.getJobOnNode());
    if (before == null
        ? isFolded(summary)
        : summary.getRevision() <= before.summary().getRevision()) {
      return null;
    }
    long start = summary.getSampledAt() - summary.getAge();
    origin = parts.isEmpty() ? start : origin;
    var part = new Part(summary, before == null ? (start - origin) / 1000.0 : before.offset());
    if (before == null && parts.size() > MOST_ENDED) {
      fold(summary.getNode());
    }
    put(part);
    return part;
  }

  private void put(Part part) {
    Part before = parts.put(part.summary().getJobOnNode(), part);
    running +=
        (part.summary().getEnded() ? 0 : 1)
            - (before == null || before.summary().getEnded() ? 0 : 1);
  }

  private boolean isFolded(NodeSummary summary) {
    Part folded = parts.get(FOLDED + summary.getNode());
    return folded != null && summary.getSampledAt() <= folded.summary().getSampledAt();
  }

  private void fold(String node) {
    List<Part> ended =
        parts.values().stream()
            .filter(part -> part.summary().getEnded() && part.summary().getNode().equals(node))
            .sorted(Comparator.comparingDouble(Part::offset))
            .toList();
    if (ended.size() > MOST_ENDED) {
      List<Part> older = ended.subList(0, ended.size() / 2);
      older.forEach(part -> parts.remove(part.summary().getJobOnNode()));
      NodeSummary sums =
          older.getLast().summary().toBuilder()
              .setJobOnNode(FOLDED + node)
              .setRevision(revision(older))
              .setWhole(sum(older))
              .build();
      put(new Part(sums, older.getFirst().offset()));
    }
  }

  int size() {
    return parts.size();
  }

  /** The stays that have not ended, which is one at most on each node. */
  int running() {
    return running;
  }

  public boolean has(String jobOnNode) {
    return parts.containsKey(jobOnNode);
  }

  public Part partOf(String jobOnNode) {
    return Objects.requireNonNull(parts.get(jobOnNode));
  }

  Set<String> jobOnNodeKeys() {
    return parts.keySet().stream()
        .filter(key -> !key.startsWith(FOLDED))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  public Stream<NodeSummary> summaries() {
    return parts.values().stream().map(Part::summary);
  }

  List<String> nodeNames() {
    return summaries().map(NodeSummary::getNode).distinct().toList();
  }

  /** A node counts once, however often the job has come back to it. */
  int grantedCores() {
    var byNode = new HashMap<String, Integer>();
    summaries()
        .filter(summary -> !summary.getJobOnNode().startsWith(FOLDED))
        .forEach(
            summary ->
                byNode.merge(summary.getNode(), summary.getWhole().getAllocatedCores(), Math::max));
    return byNode.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The stays whose window reaches at least to the given time. */
  List<NodeSummary> heardSince(double time) {
    return parts.values().stream()
        .filter(part -> part.summary().hasNow() && part.time() >= time)
        .map(Part::summary)
        .toList();
  }

  /** Both times are epoch milliseconds. */
  public static boolean isSilent(long sampledAt, long now) {
    return now - sampledAt > SILENT_MILLIS;
  }

  public Set<String> silentNodes(long now) {
    return summaries()
        .filter(summary -> !summary.getEnded() && isSilent(summary.getSampledAt(), now))
        .map(NodeSummary::getNode)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public double start() {
    return start(parts.values());
  }

  /** Rises with every summary that is taken in, and is the same in any order of them. */
  public long revision() {
    return revision(parts.values());
  }

  private static long revision(Collection<Part> parts) {
    return parts.stream().mapToLong(part -> part.summary().getRevision()).sum();
  }

  /** Of the newest sample, in epoch milliseconds. */
  public long sampledAt() {
    return summaries().mapToLong(NodeSummary::getSampledAt).max().orElseThrow();
  }

  /** In epoch milliseconds. */
  public long startedAt() {
    return origin + Math.round(start() * 1000);
  }

  ActivitySums whole() {
    return sum(parts.values()).setNodes(parts.size() == 1 ? 1 : nodeNames().size()).build();
  }

  private static ActivitySums.Builder sum(Collection<Part> parts) {
    double end = parts.stream().mapToDouble(Part::end).max().orElseThrow();
    ActivitySums all = SumMerger.of(parts.stream().map(part -> part.summary().getWhole()).toList());
    return all.toBuilder()
        .setWall(end - start(parts))
        .setWorkers(Math.min(all.getWorkers(), mostAtOnce(parts, ActivitySums::getWorkers)))
        .setAllocatedCores(mostAtOnce(parts, ActivitySums::getAllocatedCores));
  }

  /** The stays on one node follow one another, so only the largest of them counts. */
  private static int mostAtOnce(Collection<Part> parts, ToIntFunction<ActivitySums> count) {
    var byNode = new HashMap<String, Integer>();
    parts.forEach(
        part ->
            byNode.merge(
                part.summary().getNode(), count.applyAsInt(part.summary().getWhole()), Math::max));
    return byNode.values().stream().mapToInt(Integer::intValue).sum();
  }

  private static double start(Collection<Part> parts) {
    return parts.stream().mapToDouble(Part::offset).min().orElseThrow();
  }

  void save(JobState.Builder state) {
    state.setOrigin(origin);
    parts
        .values()
        .forEach(
            part ->
                state.addParts(
                    JobState.Part.newBuilder()
                        .setSummary(part.summary())
                        .setOffset(part.offset())));
  }

  void restore(JobState state) {
    origin = state.getOrigin();
    state.getPartsList().forEach(part -> put(new Part(part.getSummary(), part.getOffset())));
  }
}
