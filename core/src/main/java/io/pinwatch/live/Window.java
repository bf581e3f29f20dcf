package io.pinwatch.live;

import io.pinwatch.frame.Deltas;
import io.pinwatch.wire.WindowState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stint's latest intervals, which follow each other without a gap. */
final class Window {
  // Longer than this between two frames, and their difference says nothing about now.
  static final long LONGEST_INTERVAL = 15_000;

  // Frames come a little early or late.
  static final long JITTER = 100;

  private @Nullable Tally tally;
  private @Nullable Interval spent;
  private long length = Long.MAX_VALUE;

  /** It was read from a store, which keeps enough to show it but not to judge it. */
  private boolean restored;

  /** An interval to fill, and then to add. */
  Interval next(long from, Sample sample) {
    int awake = tally == null ? 0 : tally.intervals().getLast().awake();
    var interval = new Interval(from, sample.uptime(), sample.busy(), awake + awake / 8, spent);
    spent = null;
    return interval;
  }

  void add(Interval interval) {
    if (tally == null || restored) {
      tally = new Tally(List.of(), interval.awake());
      restored = false;
    }
    tally.add(interval);
    keep(length);
  }

  /** Holds from now on. */
  void keep(long millis) {
    length = millis;
    while (tally != null && firstOfLast(tally, millis) > 0) {
      spent = tally.removeOldest();
    }
  }

  void clear() {
    tally = null;
    spent = null;
  }

  @Nullable Tally toShow() {
    return tally;
  }

  @Nullable Tally toJudge() {
    return restored ? null : tally;
  }

  /** The fewest of a window's latest intervals that cover the given time. */
  static Tally last(Tally window, long millis) {
    List<Interval> all = window.intervals();
    return new Tally(all.subList(firstOfLast(window, millis), all.size()), all.getLast().awake());
  }

  private static int firstOfLast(Tally window, long millis) {
    List<Interval> all = window.intervals();
    int first = all.size() - 1;
    while (first > 0 && window.to() - all.get(first).from < millis - JITTER) {
      first--;
    }
    return first;
  }

  void renumber(int[] moved) {
    if (tally != null) {
      tally.intervals().forEach(interval -> interval.renumber(moved));
      tally = new Tally(tally.intervals(), 0);
    }
  }

  WindowState save(int threads) {
    Tally sums = tally;
    if (sums == null) {
      return WindowState.getDefaultInstance();
    }
    return WindowState.newBuilder()
        .setFrom(sums.from())
        .setTo(sums.to())
        .setUnseen(sums.unseen())
        .setCpu(Deltas.encode(threads, row -> sums.get(row, Tally.Count.CPU)))
        .setWait(Deltas.encode(threads, row -> sums.get(row, Tally.Count.WAIT)))
        .setMigrations(Deltas.encode(threads, row -> sums.get(row, Tally.Count.MIGRATIONS)))
        .build();
  }

  void restore(WindowState state, int threads) {
    if (state.getTo() > state.getFrom()) {
      long[] cpu = Deltas.decode(state.getCpu(), threads);
      long[] wait = Deltas.decode(state.getWait(), threads);
      long[] migrations = Deltas.decode(state.getMigrations(), threads);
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
