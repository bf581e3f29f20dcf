package io.pinwatch.live.node;

import io.pinwatch.findings.Rules;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.WindowSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides how often a job on a node is judged and reported. That is once for each frame, unless the
 * job is old, steady and free of findings: then it waits for up to a hundredth of its age, and 5 s
 * at most. Such jobs are most of a cluster's load.
 */
final class SummaryThrottle {
  private static final long LONGEST_MILLIS = SnapshotBuilder.PERIOD_MILLIS;
  static final long FRAME_MILLIS = 1000;

  // How far a rate may stray from the window's mean: a part of that, and a little more.
  private static final double STRAY = 0.25;
  private static final double STRAY_MICROS = 100_000;
  private static final double STRAY_MOVES = 5;

  private long reportedAge;
  private long wait;

  /** The next report must not wait. */
  void hurry() {
    wait = 0;
  }

  boolean isDue(long age, Intervals window) {
    return age - reportedAge >= wait - Window.JITTER
        || strays(window, ThreadCounter.CPU, STRAY_MICROS)
        || strays(window, ThreadCounter.WAIT, STRAY_MICROS)
        || strays(window, ThreadCounter.MIGRATIONS, STRAY_MOVES);
  }

  private static boolean strays(Intervals window, ThreadCounter counter, double slack) {
    Interval last = window.all().getLast();
    double mean = window.sum(interval -> interval.sum(counter)) / window.seconds();
    return Math.abs(last.sum(counter) * 1000.0 / (last.to - last.from) - mean)
        > STRAY * mean + slack;
  }

  /** The milliseconds that a verdict's recent part has to cover, so that none go unjudged. */
  long recent(long age) {
    return Math.clamp(age - reportedAge, FRAME_MILLIS, Math.max(FRAME_MILLIS, wait));
  }

  void reported(long age, @Nullable WindowSummary verdict, Thresholds limits) {
    reportedAge = age;
    wait = Math.min(LONGEST_MILLIS, age / 100 / FRAME_MILLIS * FRAME_MILLIS);
    if (verdict == null || (wait > FRAME_MILLIS && showsAnything(verdict.getWindow(), limits))) {
      wait = 0;
    }
  }

  private static boolean showsAnything(ActivitySums window, Thresholds limits) {
    return window.getFindingsCount() > 0
        || !Rules.onJob(window, List.of(window), List.of(""), List.of(), limits).isEmpty();
  }
}
