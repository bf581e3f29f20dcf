package io.pinwatch.measure;

import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.ActivitySumsOrBuilder;
import io.pinwatch.wire.CounterSum;

/** The counters in {@link ActivitySums}, whether they have a field of their own or an id. */
public final class CounterSums {
  private CounterSums() {}

  /** NaN if unknown. */
  public static double get(ActivitySumsOrBuilder sums, ThreadCounter counter) {
    return switch (counter) {
      case CPU -> sums.hasCpu() ? sums.getCpu() : Double.NaN;
      case WAIT -> sums.hasWait() ? sums.getWait() : Double.NaN;
      case MIGRATIONS -> sums.hasMigrations() ? (double) sums.getMigrations() : Double.NaN;
      default -> {
        int index = indexOf(sums, counter);
        yield index < 0 ? Double.NaN : sums.getCounters(index).getValue();
      }
    };
  }

  /** An unknown amount adds nothing. */
  public static void add(ActivitySums.Builder sums, ThreadCounter counter, double amount) {
    if (Double.isNaN(amount)) {
      return;
    }
    switch (counter) {
      case CPU -> sums.setCpu(sums.getCpu() + amount);
      case WAIT -> sums.setWait(sums.getWait() + amount);
      case MIGRATIONS -> sums.setMigrations(sums.getMigrations() + Math.round(amount));
      default -> {
        int index = indexOf(sums, counter);
        var sum = CounterSum.newBuilder().setId(counter.id);
        if (index < 0) {
          sums.addCounters(sum.setValue(amount));
        } else {
          sums.setCounters(index, sum.setValue(sums.getCounters(index).getValue() + amount));
        }
      }
    }
  }

  private static int indexOf(ActivitySumsOrBuilder sums, ThreadCounter counter) {
    int index = sums.getCountersCount() - 1;
    while (index >= 0 && sums.getCounters(index).getId() != counter.id) {
      index--;
    }
    return index;
  }
}
