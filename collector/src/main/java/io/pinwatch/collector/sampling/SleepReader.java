package io.pinwatch.collector.sampling;

import com.carrotsearch.hppc.IntArrayList;
import io.pinwatch.collector.execution.NodeFiles;
import io.pinwatch.collector.execution.SleepReason;
import io.pinwatch.collector.execution.ThreadActivity;
import io.pinwatch.frame.LongTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Looks why threads sleep: those that have been working, and now sleep for a good part of the time.
 * The looks happen off the sampling thread, and count in the next frame.
 */
final class SleepReader {
  private static final int BUSY_PERCENT = 85;

  // A thread that has not worked for this long is looked at less often.
  private static final int RECENT_FRAMES = 60;
  private static final int RESTING_PAUSE_FRAMES = 16;

  /** One job's looks in one frame. */
  private static final class Looks {
    final IntArrayList pidsAndTids = new IntArrayList();
    final List<ThreadActivity> threads = new ArrayList<>();
    @Nullable Future<@Nullable SleepReason[]> reasons;
  }

  private record Sleeper(LocalJob job, WatchedProcess process, int row) {}

  private final NodeFiles files;
  private final int mostLooks;
  private final Map<LocalJob, Looks> looks = new HashMap<>();
  private int next;

  /** Where more threads sleep than a frame may look at, they take turns. */
  SleepReader(NodeFiles files, int mostLooks) {
    this.files = files;
    this.mostLooks = mostLooks;
  }

  void read(List<WatchedProcess> processes, long frame) {
    looks.values().removeIf(SleepReader::count);
    var sleepers = new ArrayList<Sleeper>();
    for (WatchedProcess process : processes) {
      LocalJob job = process.job;
      // A job whose last looks hang gets no more.
      if (job != null && !process.ended && !process.stopped && !looks.containsKey(job)) {
        for (int row = 0; row < process.threads.table.size(); row++) {
          if (isDue(process.threads.table, row, frame)) {
            sleepers.add(new Sleeper(job, process, row));
          }
        }
      }
    }
    for (int i = 0; i < Math.min(mostLooks, sleepers.size()); i++) {
      next = (next + 1) % sleepers.size();
      Sleeper sleeper = sleepers.get(next);
      ProcessThreads threads = sleeper.process().threads;
      Looks ofJob = looks.computeIfAbsent(sleeper.job(), _ -> new Looks());
      ofJob.pidsAndTids.add(
          sleeper.process().pid, threads.table.getInt(sleeper.row(), ThreadField.TID));
      ofJob.threads.add(threads.activity(sleeper.row()));
    }
    looks.forEach(
        (job, ofJob) -> {
          if (ofJob.reasons == null) {
            ofJob.reasons = files.of(job).readSleeps(ofJob.pidsAndTids.toArray());
          }
        });
  }

  private static boolean isDue(LongTable<ThreadField> table, int row, long frame) {
    long worked = table.get(row, ThreadField.WORKED_IN_FRAME);
    return worked != 0
        && table.get(row, ThreadField.END) == 0
        && table.get(row, ThreadField.DEMAND_PERCENT) < BUSY_PERCENT
        && (frame - worked < RECENT_FRAMES
            || (frame + table.get(row, ThreadField.TID)) % RESTING_PAUSE_FRAMES == 0);
  }

  /** Counts the looks if they are done, and says whether they were. */
  private static boolean count(Looks looks) {
    if (looks.reasons == null || !looks.reasons.isDone()) {
      return false;
    }
    @Nullable SleepReason[] reasons = looks.reasons.resultNow();
    for (int i = 0; i < reasons.length; i++) {
      SleepReason reason = reasons[i];
      if (reason != null) {
        looks.threads.get(i).addSleep(reason);
      }
    }
    return true;
  }
}
