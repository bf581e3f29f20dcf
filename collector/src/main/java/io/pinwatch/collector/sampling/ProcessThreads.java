package io.pinwatch.collector.sampling;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import io.pinwatch.collector.execution.ThreadActivity;
import io.pinwatch.collector.linux.ProcReader;
import io.pinwatch.frame.LongTable;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The threads of one process, as rows of {@link ThreadField}s, with what the trace saw of them. */
final class ProcessThreads {
  private static final ThreadField[] SLOTS = ThreadField.values();

  final LongTable<ThreadField> table = new LongTable<>(SLOTS, 1);
  final List<@Nullable String> names = new ArrayList<>(1);
  final List<@Nullable PuSet> masks = new ArrayList<>(1);

  /** Null for a thread that has always been quiet. */
  final List<@Nullable ThreadActivity> activities = new ArrayList<>(1);

  /** Since the last frame: nanoseconds by row and PU, and migrations by row and distance. */
  final LongLongHashMap timeOnPu = new LongLongHashMap();

  final LongLongHashMap moves = new LongLongHashMap();

  private final IntIntHashMap living = new IntIntHashMap();

  int living() {
    return living.size();
  }

  /** The row of a living thread, or -1. */
  int find(int tid) {
    return living.getOrDefault(tid, -1);
  }

  int add(int tid, long start) {
    int row = table.addRow();
    living.put(tid, row);
    names.add(null);
    masks.add(null);
    activities.add(null);
    table.set(row, ThreadField.TID, tid);
    table.set(row, ThreadField.START, start);
    table.set(row, ThreadField.STAY_FROM, start);
    table.set(row, ThreadField.LAST_PU, -1);
    table.set(row, ThreadField.TRACED_PU, -1);
    table.set(row, ThreadField.SCHEDSTAT_FILE, ProcReader.CLOSED);
    table.set(row, ThreadField.SCHED_FILE, ProcReader.CLOSED);
    table.set(row, ThreadField.STAT_FILE, ProcReader.CLOSED);
    return row;
  }

  /**
   * Marks a thread as ended. It is found until the frame is out, as its last records may still
   * come.
   */
  void end(int row, long time) {
    table.set(row, ThreadField.END, Math.max(time, table.get(row, ThreadField.START) + 1));
  }

  ThreadActivity activity(int row) {
    ThreadActivity activity = activities.get(row);
    if (activity == null) {
      activity = new ThreadActivity();
      activities.set(row, activity);
    }
    return activity;
  }

  boolean hasEnded(int row) {
    return table.get(row, ThreadField.END) != 0;
  }

  /** Ends the threads that live, at the given time or when each was last read if that is later. */
  void endAll(long time) {
    for (int row = 0; row < table.size(); row++) {
      if (!hasEnded(row)) {
        end(row, Math.max(time, table.get(row, ThreadField.READ_AT)));
      }
    }
  }

  /** Has a quiet thread read in the next frame. */
  void wake(int tid) {
    int row = find(tid);
    if (row >= 0) {
      table.raise(row, ThreadField.ACTIVE_FRAMES, 1);
    }
  }

  /** Books a stretch of running that the trace saw. */
  void ran(int row, int pu, long from, long to, boolean preempted, Topology topology) {
    long begin = Math.max(from, table.get(row, ThreadField.START));
    long readAt = table.get(row, ThreadField.READ_AT);
    int before = table.getInt(row, ThreadField.TRACED_PU);
    if (before >= 0 && before != pu) {
      moves.addTo(key(row, topology.distance(before, pu).index()), 1);
      table.add(
          row,
          ThreadField.TAIL_MIGRATIONS,
          begin > table.get(row, ThreadField.MIGRATIONS_READ_AT) ? 1 : 0);
      table.raise(row, ThreadField.LONGEST_STAY, begin - table.get(row, ThreadField.STAY_FROM));
      table.set(row, ThreadField.STAY_FROM, begin);
    }
    // The kernel counts a wait once it is over, so one that spans the last read is not in it.
    long preemptedAt = table.get(row, ThreadField.PREEMPTED_AT);
    table.add(
        row, ThreadField.TAIL_WAIT, preemptedAt != 0 && begin > readAt ? begin - preemptedAt : 0);
    table.add(row, ThreadField.TAIL_CPU, Math.max(0, to - Math.max(begin, readAt)));
    table.set(row, ThreadField.PREEMPTED_AT, preempted ? to : 0);
    table.set(row, ThreadField.TRACED_PU, pu);
    table.set(row, ThreadField.LAST_PU, pu);
    timeOnPu.addTo(key(row, pu), Math.max(0, to - begin));
  }

  /** Forgets the frame's trace and its ended threads. */
  void nextFrame(ProcReader reader) {
    if (!timeOnPu.isEmpty()) {
      timeOnPu.clear();
      moves.clear();
    }
    int kept = 0;
    for (int row = 0; row < table.size(); row++) {
      int tid = table.getInt(row, ThreadField.TID);
      if (hasEnded(row)) {
        reader.release(table.getInt(row, ThreadField.SCHEDSTAT_FILE));
        releaseDetails(row, reader);
        if (find(tid) == row) {
          living.remove(tid);
        }
      } else if (kept++ != row) {
        table.copyRow(row, kept - 1);
        names.set(kept - 1, names.get(row));
        masks.set(kept - 1, masks.get(row));
        activities.set(kept - 1, activities.get(row));
        living.put(tid, kept - 1);
      }
    }
    if (kept < table.size()) {
      names.subList(kept, table.size()).clear();
      masks.subList(kept, table.size()).clear();
      activities.subList(kept, table.size()).clear();
      table.resize(kept);
    }
  }

  void releaseDetails(int row, ProcReader reader) {
    table.set(
        row, ThreadField.SCHED_FILE, reader.release(table.getInt(row, ThreadField.SCHED_FILE)));
    table.set(row, ThreadField.STAT_FILE, reader.release(table.getInt(row, ThreadField.STAT_FILE)));
  }

  static long key(int row, int what) {
    return (long) row << Integer.SIZE | what;
  }
}
