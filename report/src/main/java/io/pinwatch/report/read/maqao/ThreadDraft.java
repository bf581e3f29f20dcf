package io.pinwatch.report.read.maqao;

import io.pinwatch.run.Counters;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the tables have said so far about one thread. */
final class ThreadDraft {
  enum Value {
    CPU,
    ELAPSED,
    ACTIVE_RATIO,
    START,
    END,
    MAX_SAME_PU,
    OPENMP,
    MPI,
    /** Its part of the node's CPU time. */
    SHARE
  }

  private static final int VALUES = Value.values().length;

  final int tid;
  final @Nullable Integer pid;
  @Nullable Integer rank;
  @Nullable Integer ompThread;

  private final double[] values = new double[VALUES];
  private Map<Integer, Double> timeByPu = Map.of();

  ThreadDraft(@Nullable Integer pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    Arrays.fill(values, Double.NaN);
  }

  /** Sets a value, unless it is NaN. */
  @SuppressWarnings("EnumOrdinal") // An array, since a report can have 100,000 of these.
  void set(Value which, double value) {
    if (Double.isFinite(value)) {
      values[which.ordinal()] = value;
    }
  }

  @SuppressWarnings("EnumOrdinal")
  @Nullable Double get(Value which) {
    double value = values[which.ordinal()];
    return Double.isNaN(value) ? null : value;
  }

  /** Adds time on a PU, in any unit that is the same throughout the table. */
  void ranOn(int pu, double time) {
    if (timeByPu.isEmpty()) {
      timeByPu = new TreeMap<>();
    }
    timeByPu.merge(pu, time, Double::sum);
  }

  /** Takes from another table what is still unknown here. */
  void complete(ThreadDraft other) {
    for (int at = 0; at < VALUES; at++) {
      values[at] = Double.isNaN(values[at]) ? other.values[at] : values[at];
    }
    rank = rank == null ? other.rank : rank;
    ompThread = ompThread == null ? other.ompThread : ompThread;
    timeByPu = timeByPu.isEmpty() ? other.timeByPu : timeByPu;
  }

  double timeOnPus() {
    double total = 0;
    for (double time : timeByPu.values()) {
      total += time;
    }
    return total;
  }

  ThreadRun build() {
    Double cpu = get(Value.CPU);
    return new ThreadRun(
        tid,
        null,
        ompThread,
        Counters.NONE
            .with(ThreadCounter.CPU, cpu)
            .with(ThreadCounter.OPENMP, get(Value.OPENMP))
            .with(ThreadCounter.MPI, get(Value.MPI)),
        cpu == null ? get(Value.SHARE) : null,
        get(Value.ELAPSED),
        get(Value.ACTIVE_RATIO),
        get(Value.START),
        get(Value.END),
        get(Value.MAX_SAME_PU),
        null,
        shares());
  }

  /** Times that were all rounded to zero tell nothing, unless there is only one PU. */
  private List<PuShare> shares() {
    double total = timeOnPus();
    if (total == 0 && timeByPu.size() != 1) {
      return List.of();
    }
    var shares = new ArrayList<PuShare>();
    timeByPu.forEach((pu, time) -> shares.add(new PuShare(pu, total == 0 ? 1 : time / total)));
    return shares;
  }
}
