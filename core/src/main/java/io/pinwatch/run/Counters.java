package io.pinwatch.run;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The counters of a thread, or their sums over threads. JSON shows each as a field of its own. */
public final class Counters {
  public static final Counters NONE = of(_ -> Double.NaN);

  private final double[] values = new double[ThreadCounter.ALL.size()];

  private Counters() {}

  /** Takes those that users see. NaN stands for unknown. */
  public static Counters of(ToDoubleFunction<ThreadCounter> values) {
    var counters = new Counters();
    Arrays.fill(counters.values, Double.NaN);
    for (ThreadCounter counter : ThreadCounter.SHOWN) {
      counters.values[counter.index()] = values.applyAsDouble(counter);
    }
    return counters;
  }

  public Counters with(ThreadCounter changed, @Nullable Number value) {
    double number = value == null ? Double.NaN : value.doubleValue();
    return of(counter -> counter == changed ? number : orNaN(counter));
  }

  public double orNaN(ThreadCounter counter) {
    return values[counter.index()];
  }

  public @Nullable Double seconds(ThreadCounter counter) {
    return Double.isFinite(orNaN(counter)) ? orNaN(counter) : null;
  }

  public @Nullable Long count(ThreadCounter counter) {
    return Double.isFinite(orNaN(counter)) ? Math.round(orNaN(counter)) : null;
  }

  /** A whole number for events, else seconds. */
  public @Nullable Number get(ThreadCounter counter) {
    if (counter.unit == ThreadCounter.Unit.EVENTS) {
      return count(counter);
    }
    return seconds(counter);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Counters counters && Arrays.equals(values, counters.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.toString(values);
  }
}
