package io.pinwatch.live.node;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Neighbour;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.WindowSummary;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Plays the frames that come late, after an outage, through a {@link JobUsage} of their own, so
 * that they tell what the job did meanwhile. Each time is judged once, however often its frame
 * comes.
 */
final class Backfill {
  final TimeRanges judged = new TimeRanges();
  private @Nullable JobUsage replay;
  private boolean news;
  private long lastUsed;

  void noteLive(Interval interval) {
    news = false;
    if (interval.hasLength()) {
      judged.add(interval.from, interval.to);
    }
    if (interval.to - lastUsed > Window.LONGEST_INTERVAL) {
      replay = null;
    }
  }

  void accept(Sample sample, JobUsage main) {
    news = false;
    if (judged.overlaps(sample.uptime() - 1, sample.uptime())) {
      return;
    }
    lastUsed = main.frame.getUptime();
    if (replay == null || replay.frame.getUptime() >= sample.uptime()) {
      replay = new JobUsage(main.since);
    }
    long from = replay.intervalStart(sample);
    Interval interval =
        replay.add(sample, judged.overlaps(from, sample.uptime()) ? sample.uptime() : from);
    if (interval.hasLength()) {
      judged.add(interval.from, interval.to);
      main.fillIn(replay, interval);
      news = true;
    }
  }

  /** The window of the late frames; null if there are none. */
  @Nullable Intervals window() {
    return replay == null ? null : replay.window.toJudge();
  }

  /** What the frame that came last has shown of the past, if anything. */
  @Nullable WindowSummary judge(
      Thresholds limits, BiFunction<Intervals, PuSet, List<Neighbour>> neighbours) {
    boolean wanted = news;
    news = false;
    return wanted && replay != null
        ? new UsageEvaluator(replay, neighbours).judge(SummaryThrottle.FRAME_MILLIS, limits)
        : null;
  }
}
