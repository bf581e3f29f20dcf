package io.pinwatch.live.node;

import io.pinwatch.frame.CounterColumns;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.ThreadCounter;
import java.util.function.IntToDoubleFunction;

/** Turns what the collector counted into seconds and events. */
final class CounterConverter {
  private final int[] rows;
  private final CounterColumns rises;
  private final CounterColumns totals;

  /**
   * Prepares for the threads in the given rows.
   *
   * @param rises by how much the counters rose in a span of time
   * @param totals over the threads' whole lives, which tell whether a counter is known at all
   */
  CounterConverter(int[] rows, CounterColumns rises, CounterColumns totals) {
    this.rows = rows;
    this.rises = rises;
    this.totals = totals;
  }

  void fill(ThreadUsage usage) {
    for (ThreadCounter counter : ThreadCounter.ALL) {
      boolean derived = counter.merge == ThreadCounter.Merge.DERIVED;
      boolean time = counter.unit == ThreadCounter.Unit.MICROSECONDS;
      if ((time || counter.unit == ThreadCounter.Unit.EVENTS)
          && (derived ? rises : totals).present().contains(counter)) {
        double[] column = usage.toFill(counter);
        for (int i = 0; i < rows.length; i++) {
          if (derived || totals.get(rows[i], counter) >= 0) {
            column[i] = Math.max(0, rises.get(rows[i], counter)) / (time ? 1e6 : 1);
          }
        }
      }
    }

    split(ThreadCounter.Unit.CPU_SAMPLES, usage, thread -> usage.cpu[thread]);
    split(ThreadCounter.Unit.SLEEP_SAMPLES, usage, usage::asleep);
  }

  /** A thread with no samples in the span is taken to do what it has done before. */
  private void split(ThreadCounter.Unit unit, ThreadUsage usage, IntToDoubleFunction seconds) {
    ThreadCounter[] parts =
        totals.present().stream()
            .filter(counter -> counter.unit == unit)
            .toArray(ThreadCounter[]::new);
    boolean ofCpu = unit == ThreadCounter.Unit.CPU_SAMPLES;
    for (int i = 0; parts.length > 0 && i < rows.length; i++) {
      CounterColumns source = rises;
      long samples = samples(rises, parts, rows[i]);
      if (samples <= 0) {
        source = totals;
        samples = samples(totals, parts, rows[i]);
      }
      if (ofCpu) {
        usage.samples[i] = (int) Math.clamp(samples, 0, Integer.MAX_VALUE);
      }
      // What ran too briefly for a sample counts as useful.
      for (int part = 0; samples >= (ofCpu ? 0 : 1) && part < parts.length; part++) {
        double share =
            samples > 0
                ? (double) Math.max(0, source.get(rows[i], parts[part])) / samples
                : parts[part] == ThreadCounter.USEFUL ? 1 : 0;
        usage.toFill(parts[part])[i] = share * seconds.applyAsDouble(i);
      }
    }
  }

  /** -1 if the thread has none of the counters. */
  private static long samples(CounterColumns source, ThreadCounter[] parts, int row) {
    long samples = -1;
    for (ThreadCounter part : parts) {
      long count = source.get(row, part);
      samples = count < 0 ? samples : Math.max(0, samples) + count;
    }
    return samples;
  }
}
