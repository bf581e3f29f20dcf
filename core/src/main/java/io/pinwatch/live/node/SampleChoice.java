package io.pinwatch.live.node;

import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose samples count where several collectors see the same processes, so that nothing is
 * counted twice. A job takes its samples from one collector. It changes to another that sees more
 * of its processes, or when the first stops sending it.
 */
final class SampleChoice {
  /** The first frame that a stopped collector would have sent is overdue by now. */
  private static final long OVERDUE_MILLIS = 1200;

  /** A collector has seen every process that is this much older than its frame. */
  private static final long SEEN_MILLIS = 2500;

  private SampleChoice() {}

  /** Whether a job takes its sample from this frame. */
  static boolean counts(
      Frame frame, ProcessSet processes, JobOnNode job, NodeCollectors collectors) {
    Frame last = job.newestFrame();
    if (last.getUptime() < 0 || last.getCollectorStart() == frame.getCollectorStart()) {
      return true;
    }
    long gap = frame.getUptime() - last.getUptime();
    if (gap <= 0) {
      // The job's own collector tells of the time since its start.
      return frame.getUptime() <= last.getCollectorStart();
    }
    if (frame.getCollectorStart() >= last.getUptime() && gap > OVERDUE_MILLIS) {
      return true;
    }
    CollectorState source = collectors.senderOf(last);
    ProcessSet seen = source == null || !source.isHeard() ? null : source.jobs.get(job.key());
    if (seen == null) {
      return gap > SEEN_MILLIS;
    }
    long before = last.getUptime() - SEEN_MILLIS;
    return processes.hasOldestOf(seen)
        && processes.countStartedBefore(before) > seen.countStartedBefore(before);
  }

  /**
   * The other collector that reports the same processes under another job id, if there is one. A
   * job that nothing names is called after the topmost process that its collector sees, and that
   * differs between collectors.
   */
  static @Nullable CollectorState reportedBy(
      Frame frame,
      JobIdentity identity,
      String key,
      ProcessSet processes,
      NodeCollectors collectors) {
    if (collectors.all().size() < 2
        || identity.getChosen()
        || identity.getScheduler() != Scheduler.SCHEDULER_NONE) {
      return null;
    }
    CollectorState sender = collectors.senderOf(frame);
    boolean reported = sender != null && sender.jobs.containsKey(key);
    for (CollectorState other : collectors.all()) {
      if (other.sent(frame)
          || !other.isOnBootOf(frame)
          || !other.isHeard()
          || other.start() >= frame.getUptime()) {
        continue;
      }
      // The other may have seen the job end already.
      if (sender != null && other.equals(sender.duplicates.get(key))) {
        return other;
      }
      if (!other.jobs.containsKey(key)
          && other.jobs.values().stream()
              .anyMatch(
                  theirs ->
                      theirs.hasOldestOf(processes)
                          && !(reported && processes.hasOldestOf(theirs)))) {
        return other;
      }
    }
    return null;
  }
}
