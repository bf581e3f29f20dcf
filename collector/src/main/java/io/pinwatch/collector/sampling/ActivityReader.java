package io.pinwatch.collector.sampling;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.pinwatch.collector.execution.NodeFiles;
import io.pinwatch.collector.execution.ProcessCode;
import io.pinwatch.collector.execution.ThreadActivity;
import io.pinwatch.collector.execution.WaitingSamples;
import io.pinwatch.collector.trace.CodeMapping;
import io.pinwatch.collector.trace.CpuSample;
import io.pinwatch.collector.trace.CpuSampling;
import io.pinwatch.collector.trace.CpuSampling.Mode;
import io.pinwatch.collector.trace.SampleListener;
import java.util.List;
import java.util.Objects;

/** Counts what each watched thread executes, and says of each process why that is unknown. */
final class ActivityReader implements SampleListener {
  private static final String ELSEWHERE =
      "some threads may run on CPUs that Pinwatch was not started on, and are not sampled there";
  private static final String UNREADABLE =
      "a process's memory map cannot be read; for other users' processes that needs CAP_SYS_PTRACE";
  private static final String HANGS = "reading a process's memory map or its libraries hangs";

  // About 16 MiB.
  private static final int MOST_MAPPINGS = 400_000;
  private static final String TOO_MANY =
      "the node's processes have loaded more than " + MOST_MAPPINGS + " libraries in all";

  private final CpuSampling sampling;
  private final NodeFiles files;
  private final ThreadAttacher attacher;
  private final WaitingSamples waiting = new WaitingSamples();

  /** The processes of jobs, in the current frame. */
  private final IntObjectHashMap<WatchedProcess> byPid = new IntObjectHashMap<>();

  ActivityReader(CpuSampling sampling, NodeFiles files) {
    this.sampling = sampling;
    this.files = files;
    this.attacher = new ThreadAttacher(sampling);
  }

  /** Call it once the frame's threads are known, and their counters read. */
  void read(List<WatchedProcess> processes, long frame, long now) {
    byPid.clear();
    for (WatchedProcess process : processes) {
      if (process.job != null) {
        byPid.put(process.pid, process);
      }
    }
    sampling.drain(now, this);
    int mappings = 0;
    for (var entry : byPid) {
      refreshCode(entry.value, frame);
      mappings += entry.value.code == null ? 0 : entry.value.code.size();
    }
    if (mappings > MOST_MAPPINGS) {
      abandonLargest();
    }
    waiting.resolve(now);
    for (var entry : byPid) {
      settle(entry.value, frame);
    }
    attacher.endFrame();
  }

  @Override
  public boolean watches(int pid) {
    return byPid.containsKey(pid);
  }

  @Override
  public void sampled(int pid, int tid, CpuSample sample) {
    WatchedProcess process = byPid.get(pid);
    int row = process.threads.find(tid);
    if (row >= 0) {
      waiting.count(sample, code(process), process.threads.activity(row));
    }
  }

  @Override
  public void mapped(int pid, CodeMapping mapping) {
    code(byPid.get(pid)).map(mapping);
  }

  @Override
  public void forked(int pid, int parentPid) {
    WatchedProcess child = byPid.get(pid);
    WatchedProcess parent = byPid.get(parentPid);
    child.code =
        parent == null ? null : code(parent).fork(pid, files.of(Objects.requireNonNull(child.job)));
  }

  @Override
  public void executed(int pid) {
    WatchedProcess process = byPid.get(pid);
    process.code = ProcessCode.empty(pid, files.of(Objects.requireNonNull(process.job)));
  }

  private ProcessCode code(WatchedProcess process) {
    if (process.code == null) {
      process.code =
          ProcessCode.unknown(process.pid, files.of(Objects.requireNonNull(process.job)));
    }
    return process.code;
  }

  private void refreshCode(WatchedProcess process, long frame) {
    boolean allRecords =
        (sampling.mode() == Mode.PER_PU || sampling.mode() == Mode.INHERITED)
            && !sampling.wasLossy()
            && !process.unsampledReason.equals(ELSEWHERE);
    if (!allRecords && process.code != null) {
      process.code.missedRecords();
      if (process.image != process.imageOfCode && process.imageOfCode != 0 && !process.ended) {
        process.code = null;
      }
    }
    process.imageOfCode = process.image;
    // A process that rests has no samples to explain.
    if (process.cpu > process.cpuOfCode && !process.ended) {
      process.cpuOfCode = process.cpu;
      code(process).wantMaps();
    }
    if (process.code != null) {
      process.code.refresh(frame);
    }
  }

  private void abandonLargest() {
    for (var entry : byPid) {
      ProcessCode code = entry.value.code;
      if (code != null && code.size() > MOST_MAPPINGS / byPid.size()) {
        code.abandon();
      }
    }
  }

  private void settle(WatchedProcess process, long frame) {
    ProcessCode code = process.code;
    String reason = sampling.mode() == Mode.OFF ? sampling.refusal() : "";
    if (code != null) {
      code.update();
      reason = reason.isEmpty() ? reasonOf(code, process) : reason;
    }
    process.sampled = reason.isEmpty();
    process.unsampledReason = reason;
    ProcessThreads threads = process.threads;
    for (int row = 0; process.sampled && row < threads.table.size(); row++) {
      if (threads.activities.get(row) != null
          || threads.table.get(row, ThreadField.ACTIVE_FRAMES) > 0) {
        settle(process, row, frame);
      }
    }
  }

  private void settle(WatchedProcess process, int row, long frame) {
    ProcessThreads threads = process.threads;
    ThreadActivity activity = threads.activity(row);
    boolean ended = process.ended || threads.hasEnded(row);
    boolean covered =
        sampling.covers(threads.table.getInt(row, ThreadField.TID), threads.masks.get(row));
    boolean infers = !sampling.seesKernel();
    // Samples that were never taken, or were lost, would be mistaken for time in the kernel.
    if (infers && (!covered || sampling.wasLossy())) {
      activity.spoil();
    }
    boolean cpuIsFresh = threads.table.get(row, ThreadField.READ_IN_FRAME) == frame;
    if (ended || (activity.waiting == 0 && (cpuIsFresh || !infers))) {
      long cpu =
          threads.table.get(row, ThreadField.CPU)
              + (ended ? threads.table.get(row, ThreadField.TAIL_CPU) : 0);
      activity.settle(
          cpu, infers ? sampling.period() : 0, ended, threads.names.get(row), code(process));
    }
    String reason =
        sampling.mode() == Mode.PER_THREAD
            ? attacher.review(threads, row, ended)
            : covered ? "" : ELSEWHERE;
    if (!reason.isEmpty()) {
      process.unsampledReason = reason;
    }
  }

  private static String reasonOf(ProcessCode code, WatchedProcess process) {
    if (code.hiddenRuntime() != null) {
      return process.name
          + " has its parallel runtime ("
          + code.hiddenRuntime()
          + ") linked in with no symbols; do not strip the program, or link the runtime dynamically";
    }
    if (code.isAbandoned()) {
      return TOO_MANY;
    }
    if (code.isUnreadable() && !process.ended) {
      return UNREADABLE;
    }
    return code.hangs() ? HANGS : "";
  }
}
