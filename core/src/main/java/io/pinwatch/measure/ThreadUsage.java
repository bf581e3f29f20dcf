package io.pinwatch.measure;

import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What each thread of a job did on one node in a span of time, in seconds. NaN stands for unknown.
 */
public final class ThreadUsage {
  private static final Pattern LAST_NUMBER = Pattern.compile("\\d+(?=\\D*$)");

  private static final double HANDOVER_SECONDS = 0.05;

  public final int size;

  /** Index into the activity's processes. */
  public final int[] process;

  public final int[] tid;

  /** Equal for like-named threads; see {@link #nameGroupOf}. */
  public final int[] nameGroup;

  /** The PU on which it was last seen, or in a report spent most time; -1 if unknown. */
  public final int[] pu;

  public final @Nullable PuSet[] mask;

  /** It belongs to an OpenMP team that is at work. */
  public final boolean[] inTeam;

  public final double[] cpu;
  public final double[] wait;

  /** How many samples split its CPU time; 0 where the source does not say. */
  public final int[] samples;

  /** When its life within the span begins, and how long it lasts. */
  public final double[] start;

  public final double[] life;
  public final double[] samePu;

  /** The share of its CPU time away from its main core. */
  public final double[] offCore;

  private final double[] @Nullable [] counters = new double[ThreadCounter.ALL.size()][];
  private final double[] unknown;

  public ThreadUsage(int size) {
    this.size = size;
    unknown = unknown(size);
    process = new int[size];
    tid = new int[size];
    nameGroup = new int[size];
    pu = new int[size];
    mask = new @Nullable PuSet[size];
    inTeam = new boolean[size];
    cpu = toFill(ThreadCounter.CPU);
    wait = toFill(ThreadCounter.WAIT);

    samples = new int[size];
    start = new double[size];
    life = unknown(size);
    samePu = unknown(size);

    offCore = unknown(size);
  }

  /** A counter of each thread, to be read. */
  public double[] of(ThreadCounter counter) {
    double[] column = counters[counter.index()];
    return column == null ? unknown : column;
  }

  public double[] toFill(ThreadCounter counter) {
    double[] column = counters[counter.index()];
    if (column == null) {
      column = unknown.clone();
      counters[counter.index()] = column;
    }
    return column;
  }

  /** Whether the source has the counter for any thread. */
  public boolean has(ThreadCounter counter) {
    return counters[counter.index()] != null && !Double.isNaN(sumOfKnown(counter, all()));
  }

  /** NaN if none of the threads has the counter. */
  public double sumOfKnown(ThreadCounter counter, int[] threads) {
    double[] column = counters[counter.index()];
    double sum = 0;
    boolean known = false;
    for (int i = 0; column != null && i < threads.length; i++) {
      if (!Double.isNaN(column[threads[i]])) {
        sum += column[threads[i]];
        known = true;
      }
    }
    return known ? sum : Double.NaN;
  }

  /** The CPU time in which it only waited for others; NaN if that is unknown. */
  public double spinning(int thread) {
    return cpu[thread] - of(ThreadCounter.USEFUL)[thread] - orZero(of(ThreadCounter.GC)[thread]);
  }

  /** Its useful time, or its CPU time if that is unknown. */
  public double work(int thread) {
    double useful = of(ThreadCounter.USEFUL)[thread];
    return Double.isNaN(useful) ? cpu[thread] : useful;
  }

  public static double orZero(double value) {
    return Double.isNaN(value) ? 0 : value;
  }

  public static double sum(int[] threads, IntToDoubleFunction value) {
    double sum = 0;
    for (int thread : threads) {
      sum += value.applyAsDouble(thread);
    }
    return sum;
  }

  /** Of one or more threads, the one with the highest value. */
  public static int highest(int[] threads, IntToDoubleFunction value) {
    int best = threads[0];
    for (int thread : threads) {
      best = value.applyAsDouble(thread) > value.applyAsDouble(best) ? thread : best;
    }
    return best;
  }

  /** The most of the threads that live at one time. One that takes over from another is no more. */
  public int mostAtOnce(int[] threads) {
    double[] starts = new double[threads.length];
    double[] ends = new double[threads.length];
    for (int i = 0; i < threads.length; i++) {
      double length = Double.isNaN(life[threads[i]]) ? Double.POSITIVE_INFINITY : life[threads[i]];
      double slack = Math.min(HANDOVER_SECONDS, length / 4);
      starts[i] = start[threads[i]] + slack;
      ends[i] = start[threads[i]] + length - slack;
    }
    Arrays.sort(starts);
    Arrays.sort(ends);
    int most = 0;
    for (int started = 0, ended = 0; started < starts.length; started++) {
      while (ends[ended] < starts[started]) {
        ended++;
      }
      most = Math.max(most, started + 1 - ended);
    }
    return most;
  }

  /** False if its mask is unknown. */
  public boolean hasMask(int thread, Predicate<PuSet> wanted) {
    PuSet own = mask[thread];
    return own != null && wanted.test(own);
  }

  public double asleep(int thread) {
    return Math.max(0, life[thread] - demand(thread));
  }

  /** Hashes a name without its last number, so that "worker-1" and "worker-12" are alike. */
  public static int nameGroupOf(@Nullable String name) {
    return name == null ? 0 : LAST_NUMBER.matcher(name).replaceFirst("").hashCode();
  }

  public static double sum(double[] column, int[] threads) {
    double sum = 0;
    for (int thread : threads) {
      sum += column[thread];
    }
    return sum;
  }

  /** The time for which the thread asked for a PU: it ran, or waited for one. */
  public double demand(int thread) {
    return Double.isNaN(wait[thread]) ? cpu[thread] : cpu[thread] + wait[thread];
  }

  /** It asks for a PU at least half the time. Where its life is unknown, it may. */
  public boolean isBusy(int thread) {
    return Double.isNaN(life[thread]) || demand(thread) >= life[thread] / 2;
  }

  /** Those of the threads that live in the middle of the given one's life, or may. */
  public int[] aliveWith(int[] threads, int thread) {
    double moment = start[thread] + life[thread] / 2;
    return filter(
        threads, other -> !(start[other] > moment || start[other] + life[other] < moment));
  }

  public int[] all() {
    int[] all = new int[size];
    Arrays.setAll(all, thread -> thread);
    return all;
  }

  public static int[] filter(int[] threads, IntPredicate wanted) {
    int[] kept = new int[threads.length];
    int count = 0;
    for (int thread : threads) {
      if (wanted.test(thread)) {
        kept[count++] = thread;
      }
    }
    return count == kept.length ? kept : Arrays.copyOf(kept, count);
  }

  private static double[] unknown(int size) {
    double[] column = new double[size];
    Arrays.fill(column, Double.NaN);
    return column;
  }
}
