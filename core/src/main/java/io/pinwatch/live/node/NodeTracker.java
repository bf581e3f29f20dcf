package io.pinwatch.live.node;

import io.pinwatch.frame.DecodedFrame;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.NodeState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows the frames of one node name, in any order, and hands each job's sample to its {@link
 * JobOnNode}. A job ends when no collector lists it any more, or a restart or a reboot has replaced
 * those that did. Neither lag nor silence ends one.
 */
public final class NodeTracker {
  private static final int MOST_SPOOLS = 8;

  private final NodeCollectors collectors = new NodeCollectors();
  private final JobKeys keys = new JobKeys();

  /**
   * By collector. A spool sends oldest first, so the next late frame mostly follows on this one.
   */
  private final SequencedMap<Long, Frame> lastLate = new LinkedHashMap<>();

  public List<JobOnNode> accept(
      Frame frame, long sampledAt, Function<String, @Nullable JobOnNode> stored) {
    return accept(DecodedFrame.of(frame), sampledAt, stored, (_, work) -> work.run());
  }

  /**
   * Takes in a valid frame, and returns the jobs that it changed or created.
   *
   * @param sampledAt epoch milliseconds; orders boots, and dates the job for people
   * @param stored finds what this method has returned before, by its key
   * @param perJob runs the work for the job that it names, and may catch that job's failure
   */
  public List<JobOnNode> accept(
      DecodedFrame frame,
      long sampledAt,
      Function<String, @Nullable JobOnNode> stored,
      BiConsumer<String, Runnable> perJob) {
    var update = new Update(frame, sampledAt, stored);
    for (int index = 0; index < frame.frame().getJobsCount(); index++) {
      int job = index;
      perJob.accept(frame.frame().getJobs(job).getIdentity().getId(), () -> update.take(job));
    }
    for (String key : update.finish()) {
      perJob.accept(key, () -> update.end(key));
    }
    return List.copyOf(update.changed.values());
  }

  /** What one frame changes. */
  private final class Update {
    final Map<String, JobOnNode> changed = new LinkedHashMap<>();
    private final Map<String, ProcessSet> listed = new LinkedHashMap<>();
    private final Map<String, CollectorState> duplicates = new HashMap<>();
    private final DecodedFrame decoded;
    private final long sampledAt;
    private final Function<String, @Nullable JobOnNode> stored;

    /** Without its jobs, and under the name that its machine has been given. */
    private final Frame header;

    private final NodeBusy busy;

    /** Null if the frame is late. */
    private final @Nullable CollectorState sender;

    Update(DecodedFrame decoded, long sampledAt, Function<String, @Nullable JobOnNode> stored) {
      this.decoded = decoded;
      this.sampledAt = sampledAt;
      this.stored = stored;
      Frame frame = decoded.frame().toBuilder().clearJobs().build();
      if (collectors.isLate(frame, sampledAt)) {
        busy = NodeBusy.since(lastLate.get(frame.getCollectorStart()), frame);
        JobKeys.putBounded(lastLate, frame.getCollectorStart(), frame, MOST_SPOOLS);
        sender = null;
        header = collectors.named(frame);
      } else {
        busy = NodeBusy.since(collectors.frameBefore(frame), frame);
        sender = collectors.advance(frame, sampledAt);
        header = sender.newest;
      }
    }

    void take(int index) {
      JobSample sample = decoded.frame().getJobs(index);
      JobOnNode job = keys.find(decoded.frame(), sample, sender == null, collectors, stored);
      String key = job.key();
      ProcessSet processes = ProcessSet.of(sample);
      CollectorState other =
          SampleChoice.reportedBy(header, sample.getIdentity(), key, processes, collectors);
      if (other != null) {
        duplicates.put(key, other);
        return;
      }
      boolean counts = SampleChoice.counts(header, processes, job, collectors);
      if (counts || !job.ended()) {
        listed.put(key, processes);
      }
      if (counts) {
        Frame last = job.newestFrame();
        boolean late = sender == null || header.getUptime() <= last.getUptime();
        // After a change of collector, the switch trace does not cover the time since the last.
        boolean handedOver =
            !late
                && last.getUptime() >= 0
                && last.getCollectorStart() != header.getCollectorStart();
        job.accept(
            new Sample(
                header, sample, decoded.threads().get(index), handedOver ? busy.untraced() : busy),
            sampledAt,
            late);
        setEnded(job, sender == null && !collectors.anyLists(key));
      }
    }

    /** Returns the keys of the jobs that have ended. */
    Set<String> finish() {
      var unlisted = new LinkedHashSet<String>();
      if (sender != null) {
        unlisted.addAll(sender.jobs.keySet());
        unlisted.removeAll(listed.keySet());
        sender.jobs = listed;
        sender.duplicates = duplicates;
        collectors.dropFromSilent(unlisted);
        collectors.forgetEnded(sender, unlisted);
        unlisted.removeIf(collectors::anyLists);
      }
      return unlisted;
    }

    void end(String key) {
      JobOnNode job = stored.apply(key);
      if (job != null) {
        setEnded(job, true);
      }
    }

    private void setEnded(JobOnNode job, boolean ended) {
      job.setEnded(ended);
      changed.put(job.key(), job);
      if (ended) {
        keys.noteEnded(job);
      }
    }
  }

  /** One for each machine that reports under the name. */
  public List<NodeHealth> health() {
    return collectors.health();
  }

  public byte[] toBytes() {
    return StateCoding.toBytes(collectors.save().putAllAliases(keys.aliases).build());
  }

  public static NodeTracker parse(byte[] bytes) {
    NodeState state = StateCoding.parse(bytes, NodeState.parser());
    var tracker = new NodeTracker();
    tracker.collectors.restore(state);
    tracker.keys.aliases.putAll(state.getAliasesMap());
    return tracker;
  }
}
