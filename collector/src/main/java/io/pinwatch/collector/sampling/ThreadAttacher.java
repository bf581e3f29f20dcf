package io.pinwatch.collector.sampling;

import com.carrotsearch.hppc.IntHashSet;
import io.pinwatch.collector.execution.ThreadActivity;
import io.pinwatch.collector.trace.CpuSampling;
import java.io.IOException;
import java.time.Duration;

/**
 * Chooses the threads that get an event of their own, where the kernel allows no better sampling:
 * those that are active, and do not switch so often that the event would slow them.
 */
final class ThreadAttacher {
  private static final int MOST_SWITCHES_PER_SECOND = 1000;

  // A burst of switches, as at a program's start, is not worth a word.
  private static final long LEAST_MISSED_CPU = Duration.ofSeconds(1).toNanos();

  private static final String TOO_COSTLY =
      "some threads switch so often that sampling would slow them; with CAP_PERFMON it would not";

  private final CpuSampling sampling;
  private final IntHashSet kept = new IntHashSet();

  ThreadAttacher(CpuSampling sampling) {
    this.sampling = sampling;
  }

  /** Attaches or keeps the thread. Returns why it is not sampled although it is active; or "". */
  String review(ProcessThreads threads, int row, boolean ended) {
    int tid = threads.table.getInt(row, ThreadField.TID);
    long cpu = threads.table.get(row, ThreadField.CPU);
    ThreadActivity activity = threads.activity(row);
    if (threads.table.get(row, ThreadField.ACTIVE_FRAMES) == 0) {
      // A refusal may have passed by the time that it works again.
      activity.refusal = "";
      return "";
    }
    boolean costly =
        threads.table.get(row, ThreadField.SWITCHES_PER_SECOND) > MOST_SWITCHES_PER_SECOND;
    if (!ended && !costly && activity.refusal.isEmpty()) {
      try {
        sampling.attach(tid);
        kept.add(tid);
        activity.cpuWhenAttached = cpu;
      } catch (IOException refused) {
        activity.refusal = String.valueOf(refused.getMessage());
      }
    }
    return cpu - activity.cpuWhenAttached < LEAST_MISSED_CPU
        ? ""
        : costly ? TOO_COSTLY : activity.refusal;
  }

  /** Detaches the threads that this frame has not kept. */
  void endFrame() {
    if (sampling.mode() == CpuSampling.Mode.PER_THREAD) {
      sampling.detach(tid -> !kept.contains(tid));
      kept.clear();
    }
  }
}
