package io.pinwatch.live.node;

import io.pinwatch.frame.DecodedFrame;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.NodeState;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows one node's frames, in any order: hands each job's sample to its job-on-node, and ends the
 * jobs-on-nodes that the newest frame no longer lists. Nothing else ends one, so neither lag nor
 * silence does.
 */
public final class NodeTracker {
  private static final int MOST_ALIASES = 1024;

  private final Set<String> live = new LinkedHashSet<>();
  private final LinkedHashMap<String, String> aliases = new LinkedHashMap<>();

  private @Nullable Frame newest;
  private long newestSampledAt;

  /** A spool sends its frames oldest first, so the next late frame mostly follows on this one. */
  private @Nullable Frame lastLate;

  /** Two earlier frames, a few seconds apart. The PUs' occupancy counts from the older. */
  private @Nullable Frame olderMark;

  private @Nullable Frame newerMark;

  public List<JobOnNode> accept(
      Frame frame, long sampledAt, Function<String, @Nullable JobOnNode> jobsOnNodes) {
    return accept(DecodedFrame.of(frame), sampledAt, jobsOnNodes);
  }

  /**
   * Takes in a valid frame, and returns the jobs-on-nodes that it changed or created.
   *
   * @param sampledAt epoch milliseconds; orders boots, and dates the job for people
   * @param jobs-on-nodes finds a job-on-node that this method has returned before, by its key
   */
  public List<JobOnNode> accept(
      DecodedFrame open, long sampledAt, Function<String, @Nullable JobOnNode> jobsOnNodes) {
    Frame frame = open.frame();
    Frame header = frame.toBuilder().clearJobs().build();
    boolean sameBoot = newest != null && newest.getBootId().equals(frame.getBootId());
    boolean isNewest =
        newest == null
            || (sameBoot ? frame.getUptime() > newest.getUptime() : sampledAt >= newestSampledAt);
    Frame before = isNewest ? newest : lastLate;
    NodeBusy busy =
        before != null
                && before.getBootId().equals(frame.getBootId())
                && before.getUptime() < frame.getUptime()
            ? NodeBusy.between(before, frame)
            : NodeBusy.UNKNOWN;
    var changed = new LinkedHashMap<String, JobOnNode>();
    for (int index = 0; index < frame.getJobsCount(); index++) {
      JobSample job = frame.getJobs(index);
      JobOnNode jobOnNode = jobOnNodeOf(header, job, jobsOnNodes);
      jobOnNode.accept(
          new Sample(header, job, open.threads().get(index), busy), sampledAt, !isNewest);
      jobOnNode.setEnded(!isNewest && !live.contains(jobOnNode.key()));
      changed.put(jobOnNode.key(), jobOnNode);
    }
    if (isNewest) {
      List<String> gone = live.stream().filter(key -> !changed.containsKey(key)).toList();
      live.clear();
      live.addAll(changed.keySet());
      for (String key : gone) {
        JobOnNode jobOnNode = jobsOnNodes.apply(key);
        if (jobOnNode != null) {
          jobOnNode.setEnded(true);
          changed.put(key, jobOnNode);
        }
      }
      mark(header, sameBoot);
      newest = header;
      newestSampledAt = sampledAt;
    } else {
      lastLate = header;
    }
    return List.copyOf(changed.values());
  }

  private void mark(Frame next, boolean sameBoot) {
    if (newest == null
        || newerMark == null
        || !sameBoot
        || next.getUptime() - newest.getUptime() > Window.LONGEST_INTERVAL
        || !next.getMachine().equals(newest.getMachine())) {
      olderMark = null;
      newerMark = next;
    } else if (olderMark == null
        || next.getUptime() - newerMark.getUptime() >= SnapshotBuilder.PERIOD_MILLIS) {
      olderMark = newerMark;
      newerMark = next;
    }
  }

  /** It needs at least one frame. */
  public NodeHealth health() {
    return new NodeHealth(Objects.requireNonNull(newest), newestSampledAt, olderMark);
  }

  private JobOnNode jobOnNodeOf(
      Frame frame, JobSample job, Function<String, @Nullable JobOnNode> jobsOnNodes) {
    JobIdentity identity = job.getIdentity();
    String prefix =
        keyPrefix(
            frame.getCluster(),
            frame.getNode(),
            identity.getId(),
            identity.getUser(),
            identity.getNamespace(),
            frame.getBootId());
    String key = prefix + job.getSince();
    JobOnNode jobOnNode = jobsOnNodes.apply(aliases.getOrDefault(key, key));
    if (jobOnNode != null) {
      return jobOnNode;
    }
    // A restarted collector dates a job by its oldest living process, which may be a later one.
    for (String other : live) {
      JobOnNode running = other.startsWith(prefix) ? jobsOnNodes.apply(other) : null;
      if (running != null && running.overlaps(frame, job)) {
        aliases.put(key, other);
        if (aliases.size() > MOST_ALIASES) {
          aliases.pollFirstEntry();
        }
        return running;
      }
    }
    return new JobOnNode(key, job.getSince());
  }

  /** Each part comes with its length, so that no name can pass for two parts. */
  private static String keyPrefix(String... parts) {
    var prefix = new StringBuilder();
    for (String part : parts) {
      prefix.append(part.length()).append(':').append(part);
    }
    return prefix.append('@').toString();
  }

  public byte[] toBytes() {
    var state =
        NodeState.newBuilder()
            .setSampledAt(newestSampledAt)
            .addAllLiveJobs(live)
            .putAllAliases(aliases);
    return StateCoding.toBytes((newest == null ? state : state.setNewest(newest)).build());
  }

  public static NodeTracker parse(byte[] bytes) {
    NodeState state = StateCoding.parse(bytes, NodeState.parser());
    var tracker = new NodeTracker();
    tracker.newest = state.hasNewest() ? state.getNewest() : null;
    tracker.newestSampledAt = state.getSampledAt();
    tracker.live.addAll(state.getLiveJobsList());
    tracker.aliases.putAll(state.getAliasesMap());

    return tracker;
  }
}
