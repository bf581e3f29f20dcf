package io.pinwatch.collector.execution;

import io.pinwatch.frame.CounterColumns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's counts of samples and of sleeps. New samples are held back until all of their frame
 * are classified, since those that need no file read would otherwise come first and skew the split.
 */
@SuppressWarnings("EnumOrdinal") // Ordinals only address memory, and are never stored.
public final class ThreadActivity {
  private static final int CLASSES = SampleClass.ALL.size();

  /** How many of its samples wait for a file to be read. */
  public int waiting;

  /** Why it cannot be sampled by an event of its own; empty if nothing is against it. */
  public String refusal = "";

  /** Its CPU time in the last frame in which it had such an event. */
  public long cpuWhenAttached;

  private final double[] samples = new double[CLASSES];
  private final int[] held = new int[CLASSES];
  private final int[] heldCalls = new int[CLASSES];
  private final int[] sleeps = new int[SleepReason.ALL.size()];
  private @Nullable KernelSamples kernel;
  private boolean slept;
  private boolean spoiled;
  private long settledCpu;

  public void addSleep(SleepReason reason) {
    sleeps[reason.ordinal()]++;
    slept = true;
  }

  /** Notes that some samples are missing, so that those which are held back must not count. */
  public void spoil() {
    spoiled = true;
  }

  /**
   * Counts the samples that were held back.
   *
   * @param cpu the thread's CPU time so far, in nanoseconds
   * @param inferredPeriod the period of the samples if those in the kernel are dropped; else 0
   */
  public void settle(
      long cpu, long inferredPeriod, boolean ended, @Nullable String name, ProcessCode code) {
    int taken = 0;
    for (int count : held) {
      taken += count;
    }
    // A thread that has ended cannot wait. A few samples more or less do not skew it.
    if (!spoiled && waiting <= taken / 10 && (taken > 0 || inferredPeriod > 0)) {
      CodeKind role = name == null ? null : CodeTable.ofThread(name, code.runtimes());
      double[] fresh = new double[CLASSES];
      if (inferredPeriod > 0) {
        kernel = kernel == null ? new KernelSamples() : kernel;
        double expected = (double) (cpu - settledCpu) / inferredPeriod;
        kernel.infer(expected, taken + waiting, heldCalls, ended, fresh);
      }
      for (int i = 0; i < CLASSES; i++) {
        int counted = role == null ? i : SampleClassifier.classOf(role, code).ordinal();
        samples[counted] += fresh[i] + held[i];
      }
    }
    Arrays.fill(held, 0);
    Arrays.fill(heldCalls, 0);
    spoiled = false;
    settledCpu = cpu;
  }

  /** For threads that are sampled, and have had no sample yet. */
  public static void writeNoSamples(CounterColumns out, int from, int to) {
    SampleClass.ALL.forEach(each -> out.fill(from, to, each.counter, 0));
  }

  public void writeSamples(CounterColumns out, int row) {
    for (int i = 0; i < CLASSES; i++) {
      out.set(row, SampleClass.ALL.get(i).counter, (long) samples[i]);
    }
  }

  /** They stay unknown until a look has found the thread asleep. */
  public void writeSleeps(CounterColumns out, int row) {
    for (int i = 0; slept && i < sleeps.length; i++) {
      out.set(row, SleepReason.ALL.get(i).counter, sleeps[i]);
    }
  }

  void addSample(SampleClass found, boolean atSystemCall) {
    held[found.ordinal()]++;
    heldCalls[found.ordinal()] += atSystemCall ? 1 : 0;
  }
}
