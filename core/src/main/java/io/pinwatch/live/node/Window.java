package io.pinwatch.live.node;

import io.pinwatch.frame.CounterCoding;
import io.pinwatch.frame.CounterColumns;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.WindowState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rolling window: a job's latest intervals on a node, which follow each other without a gap.
 */
public final class Window {
  // Longer than this between two frames, and their difference says nothing about now.
  public static final long LONGEST_INTERVAL = 15_000;
  // Frames come a little early or late.
  static final long JITTER = 100;

  private final List<Interval> intervals = new ArrayList<>();
  private @Nullable Interval spent;
  private long length = Long.MAX_VALUE;

  /** It was read from a store, which keeps enough to show it but not to judge it. */
  private boolean restored;

  /** An interval to fill, and then to add. */
  Interval next(long from, Sample sample) {
    int active = intervals.isEmpty() ? 0 : intervals.getLast().activeThreads();
    var interval = new Interval(from, sample.uptime(), sample.busy(), active + active / 8, spent);
    spent = null;
    return interval;
  }

  void add(Interval interval) {
    if (restored) {
      clear();
    }
    if (!intervals.isEmpty()) {
      intervals.getLast().boundPuTimes();
    }
    intervals.add(interval);
    setLength(length);
  }

  void setLength(long millis) {
    length = millis;
    int kept = intervals.isEmpty() ? 0 : new Intervals(intervals).last(millis).all().size();
    while (intervals.size() > kept) {
      spent = intervals.removeFirst();
    }
  }

  void clear() {
    intervals.clear();
    spent = null;
    restored = false;
  }

  @Nullable Intervals toShow() {
    return intervals.isEmpty() ? null : new Intervals(intervals);
  }

  @Nullable Intervals toJudge() {
    return restored ? null : toShow();
  }

  void renumber(int[] moved) {
    intervals.forEach(interval -> interval.renumber(moved));
  }

  WindowState save(int threads) {
    Intervals window = toShow();
    if (window == null) {
      return WindowState.getDefaultInstance();
    }
    CounterColumns rises = window.rises(threads);
    CounterCoding.OWN_FIELDS.forEach(counter -> rises.add(counter, new int[0], new int[0], 0));
    CounterCoding coding = CounterCoding.EXACT;
    return WindowState.newBuilder()
        .setFrom(window.from())
        .setTo(window.to())
        .setUnseen(window.unseen())
        .setCpu(coding.encode(rises, ThreadCounter.CPU, threads))
        .setWait(coding.encode(rises, ThreadCounter.WAIT, threads))
        .setMigrations(coding.encode(rises, ThreadCounter.MIGRATIONS, threads))
        .addAllCounters(coding.encodeOthers(rises, threads))
        .build();
  }

  void restore(WindowState state, int threads) {
    if (state.getTo() > state.getFrom()) {
      CounterColumns rises =
          CounterCoding.EXACT.decode(
              List.of(state.getCpu(), state.getWait(), state.getMigrations()),
              state.getCountersList(),
              threads);
      var all = new Interval(state.getFrom(), state.getTo(), NodeBusy.UNKNOWN, threads, null);
      all.unseen = state.getUnseen();
      for (int row = 0; row < threads; row++) {
        for (ThreadCounter counter : rises.present()) {
          all.add(row, counter, rises.get(row, counter));
        }
      }
      add(all);
      restored = true;
    }
  }
}
