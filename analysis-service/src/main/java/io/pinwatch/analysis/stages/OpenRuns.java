package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The runs of one partition that need attention as time passes: those that are running, and those
 * that have changed since their last record.
 *
 * <p>Time is counted in ticks that this replica was awake for. So a restart, a pause and a backlog
 * are not taken for a job's silence.
 */
final class OpenRuns {
  static final Duration TICK = Duration.ofSeconds(2);

  /** A running job's record is renewed at least this often. A minute would look like silence. */
  private static final long LONGEST_PERIOD = Duration.ofSeconds(30).dividedBy(TICK);

  /** Until that limit is reached, a partition renews so many records at each tick. */
  private static final int RENEWED_PER_TICK = 2;

  private static final int MOST_PER_TICK = 2000;

  private static final class OpenRun {
    boolean running;
    boolean changed = true;
    long heardAt;
    long recordedAt;
  }

  /** A run whose record is due, or that has been silent for so long that it is lost. */
  record Due(String runId, boolean lost) {}

  private final StageContext task;
  private final WriteBackCache<String> stored;
  private final long lostAfter;
  private final Map<String, OpenRun> runs = new LinkedHashMap<>();
  private long now;

  OpenRuns(StageContext task, Duration lostAfter) {
    this.task = task;
    this.stored = task.keepText("open");
    this.lostAfter = lostAfter.dividedBy(TICK);
    stored.forEachStored(runId -> runs.put(runId, new OpenRun()));
  }

  boolean has(String runId) {
    return runs.containsKey(runId);
  }

  /** A summary has changed the run. */
  void heard(String runId) {
    OpenRun run = runs.get(runId);
    if (run == null) {
      run = new OpenRun();
      runs.put(runId, run);
      stored.put(runId, runId);
    }
    run.changed = true;
    run.heardAt = now;
  }

  void recorded(String runId, boolean running) {
    OpenRun run = runs.get(runId);
    if (run != null && running) {
      run.running = true;
      run.changed = false;
      run.recordedAt = now;
    } else if (run != null) {
      runs.remove(runId);
      stored.put(runId, null);
    }
  }

  List<Due> tick() {
    now++;
    long period = Math.clamp(runs.size() / RENEWED_PER_TICK, 1, LONGEST_PERIOD);
    var due = new ArrayList<Due>();
    for (Map.Entry<String, OpenRun> entry : runs.entrySet()) {
      OpenRun run = entry.getValue();
      boolean lost = run.running && now - run.heardAt > lostAfter;
      if (lost || (run.changed && (!run.running || now - run.recordedAt >= period))) {
        due.add(new Due(entry.getKey(), lost));
      }
      if (due.size() == MOST_PER_TICK) {
        // Frees the memory that so many runs take once they are loaded.
        task.commitSoon();
        break;
      }
    }
    return due;
  }

  /** A job may run for longer than the store keeps what is not written again. */
  void expired(String storeKey) {
    String runId = stored.keyOf(storeKey);
    if (runId != null && has(runId)) {
      stored.put(runId, runId);
    }
  }
}
