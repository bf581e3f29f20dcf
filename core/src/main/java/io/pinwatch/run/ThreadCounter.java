package io.pinwatch.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is counted for each thread. Frames, totals, windows, sums, JSON, CSV and the tables all
 * follow from this list.
 */
public enum ThreadCounter {
  CPU(1, Unit.MICROSECONDS, Merge.HIGHEST, "cpu_seconds", "CPU", "Time on a PU."),
  WAIT(
      2,
      Unit.MICROSECONDS,
      Merge.HIGHEST,
      "wait_seconds",
      "Wait",
      "Time ready to run, but without a PU."),
  MIGRATIONS(
      3, Unit.EVENTS, Merge.HIGHEST, "migrations", "Migrations", "Moves from one PU to another."),
  CORE_CHANGES(4, Unit.EVENTS, Merge.DERIVED),
  NUMA_CHANGES(5, Unit.EVENTS, Merge.DERIVED),

  USEFUL(
      6,
      Unit.CPU_SAMPLES,
      Merge.RESTARTING,
      "useful_seconds",
      "Useful",
      "CPU time outside MPI, OpenMP, spinning and garbage collection."),
  OPENMP(
      7,
      Unit.CPU_SAMPLES,
      Merge.RESTARTING,
      "openmp_seconds",
      "In OpenMP",
      "CPU time inside the OpenMP runtime."),
  MPI(8, Unit.CPU_SAMPLES, Merge.RESTARTING, "mpi_seconds", "In MPI", "CPU time inside MPI."),
  SPIN(
      9,
      Unit.CPU_SAMPLES,
      Merge.RESTARTING,
      "spin_seconds",
      "Spinning",
      "CPU time in busy waits outside MPI and OpenMP."),
  GC(
      10,
      Unit.CPU_SAMPLES,
      Merge.RESTARTING,
      "gc_seconds",
      "In GC",
      "CPU time of a garbage collector."),

  SLEEP_LOCK(11, Unit.SLEEP_SAMPLES, Merge.RESTARTING),
  SLEEP_DISK(12, Unit.SLEEP_SAMPLES, Merge.RESTARTING),
  SLEEP_PIPE(13, Unit.SLEEP_SAMPLES, Merge.RESTARTING),
  SLEEP_NETWORK(14, Unit.SLEEP_SAMPLES, Merge.RESTARTING),
  SLEEP_TIMER(15, Unit.SLEEP_SAMPLES, Merge.RESTARTING),
  SLEEP_OTHER(16, Unit.SLEEP_SAMPLES, Merge.RESTARTING),

  INVOLUNTARY_SWITCHES(
      17,
      Unit.EVENTS,
      Merge.HIGHEST,
      "involuntary_switches",
      "Preempted",
      "Involuntary context switches: how often another thread took its PU.");

  /** What the collector counts in. The rules and the users get seconds, except for events. */
  public enum Unit {
    MICROSECONDS,
    EVENTS,
    /** The counters of this unit split a thread's CPU time in proportion. */
    CPU_SAMPLES,
    /** The counters of this unit split the time for which it slept. */
    SLEEP_SAMPLES
  }

  /** How a frame's value changes a thread's total. */
  public enum Merge {
    /** The kernel counts it over the thread's life, so the highest value seen is the total. */
    HIGHEST,
    /** The collector counts it, and so a new collector starts again at 0. */
    RESTARTING,
    /** It is not sent: the analysis works it out for each interval. */
    DERIVED
  }

  public static final List<ThreadCounter> ALL = List.of(values());

  /** Those that users see. */
  public static final List<ThreadCounter> SHOWN =
      ALL.stream().filter(ThreadCounter::isShown).toList();

  /** Its number on the wire and in stores, which must never change. */
  public final int id;

  public final Unit unit;
  public final Merge merge;

  /** Its name in JSON and CSV; empty if only the rules use it. */
  public final String key;

  public final String title;
  public final String explanation;

  ThreadCounter(int id, Unit unit, Merge merge) {
    this(id, unit, merge, "", "", "");
  }

  ThreadCounter(int id, Unit unit, Merge merge, String key, String title, String explanation) {
    this.id = id;
    this.unit = unit;
    this.merge = merge;
    this.key = key;
    this.title = title;
    this.explanation = explanation;
  }

  /** Null for a counter of a later release. */
  public static @Nullable ThreadCounter byId(int id) {
    for (ThreadCounter counter : ALL) {
      if (counter.id == id) {
        return counter;
      }
    }
    return null;
  }

  /** Its place in {@link #ALL}. */
  @SuppressWarnings("EnumOrdinal") // It only addresses memory, and is never stored.
  public int index() {
    return ordinal();
  }

  private boolean isShown() {
    return !key.isEmpty();
  }
}
