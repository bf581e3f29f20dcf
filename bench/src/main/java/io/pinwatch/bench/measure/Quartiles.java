package io.pinwatch.bench.measure;

import java.util.ArrayList;
import java.util.List;

/** Several measurements of one thing. */
public record Quartiles(List<Double> values) {
  /** Something whose time is taken. */
  public interface Action {
    void run() throws Exception;
  }

  public Quartiles {
    values = values.stream().sorted().toList();
  }

  /** The seconds that an action takes, each of so many times. */
  public static Quartiles ofSeconds(int times, Action action) throws Exception {
    var seconds = new ArrayList<Double>();
    for (int time = 0; time < times; time++) {
      long start = System.nanoTime();
      action.run();
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    return new Quartiles(seconds);
  }

  /** By nearest rank, so it is always a value that was measured. */
  public double quantile(double share) {
    return values.get(Math.max(0, (int) Math.ceil(share * values.size()) - 1));
  }

  public double median() {
    return quantile(0.5);
  }

  public double most() {
    return values.getLast();
  }

  /** The median and the quartiles, each in a format such as {@code %.2f}. */
  public String describe(String format) {
    return (format + " (" + format + " to " + format + ")")
        .formatted(median(), quantile(0.25), quantile(0.75));
  }
}
