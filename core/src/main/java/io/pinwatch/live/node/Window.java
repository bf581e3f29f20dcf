package io.pinwatch.live.node;

import io.pinwatch.frame.DeltaCoding;
import io.pinwatch.wire.WindowState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job-on-node's latest intervals, which follow each other without a gap. */
public final class Window {
  // Longer than this between two frames, and their difference says nothing about now.
  public static final long LONGEST_INTERVAL = 15_000;

  // Frames come a little early or late.
  static final long JITTER = 100;

  private @Nullable WindowTotals windowTotals;
  private @Nullable Interval spent;
  private long length = Long.MAX_VALUE;

  /** It was read from a store, which keeps enough to show it but not to judge it. */
  private boolean restored;

  /** An interval to fill, and then to add. */
  Interval next(long from, Sample sample) {
    int awake = windowTotals == null ? 0 : windowTotals.intervals().getLast().awake();
    var interval = new Interval(from, sample.uptime(), sample.busy(), awake + awake / 8, spent);
    spent = null;
    return interval;
  }

  void add(Interval interval) {
    if (windowTotals == null || restored) {
      windowTotals = new WindowTotals(List.of(), interval.awake());
      restored = false;
    }
    windowTotals.add(interval);
    keep(length);
  }

  /** Holds from now on. */
  void keep(long millis) {
    length = millis;
    while (windowTotals != null && firstOfLast(windowTotals, millis) > 0) {
      spent = windowTotals.removeOldest();
    }
  }

  void clear() {
    windowTotals = null;
    spent = null;
  }

  @Nullable WindowTotals toShow() {
    return windowTotals;
  }

  @Nullable WindowTotals toJudge() {
    return restored ? null : windowTotals;
  }

  /** The fewest of a window's latest intervals that cover the given time. */
  static WindowTotals last(WindowTotals window, long millis) {
    List<Interval> all = window.intervals();
    return new WindowTotals(
        all.subList(firstOfLast(window, millis), all.size()), all.getLast().awake());
  }

  private static int firstOfLast(WindowTotals window, long millis) {
    List<Interval> all = window.intervals();
    int first = all.size() - 1;
    while (first > 0 && window.to() - all.get(first).from < millis - JITTER) {
      first--;
    }
    return first;
  }

  void renumber(int[] moved) {
    if (windowTotals != null) {
      windowTotals.intervals().forEach(interval -> interval.renumber(moved));
      windowTotals = new WindowTotals(windowTotals.intervals(), 0);
    }
  }

  WindowState save(int threads) {
    WindowTotals sums = windowTotals;
    if (sums == null) {
      return WindowState.getDefaultInstance();
    }
    return WindowState.newBuilder()
        .setFrom(sums.from())
        .setTo(sums.to())
        .setUnseen(sums.unseen())
        .setCpu(DeltaCoding.encode(threads, row -> sums.get(row, WindowTotals.Count.CPU)))
        .setWait(DeltaCoding.encode(threads, row -> sums.get(row, WindowTotals.Count.WAIT)))
        .setMigrations(
            DeltaCoding.encode(threads, row -> sums.get(row, WindowTotals.Count.MIGRATIONS)))
        .build();
  }

  void restore(WindowState state, int threads) {
    if (state.getTo() > state.getFrom()) {
      long[] cpu = DeltaCoding.decode(state.getCpu(), threads);
      long[] wait = DeltaCoding.decode(state.getWait(), threads);
      long[] migrations = DeltaCoding.decode(state.getMigrations(), threads);
      var all = new Interval(state.getFrom(), state.getTo(), NodeBusy.UNKNOWN, threads, null);
      all.unseen = state.getUnseen();
      for (int row = 0; row < threads; row++) {
        all.addThread(row, cpu[row], wait[row], -1);
        all.addMoves(row, migrations[row], 0, 0);
      }
      add(all);
      restored = true;
    }
  }
}
