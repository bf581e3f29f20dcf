package io.pinwatch.bench.features;

import io.pinwatch.bench.measure.ResultPrinter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A table of features' seconds on three inputs, each ten times the one before. */
final class Growth {
  private static final int STEP = 10;
  // Timings vary by this much, and larger inputs miss the caches more often.
  private static final double ALLOWANCE = 1.3;

  private final String unit;
  private final List<Integer> sizes;
  private final Map<String, List<Double>> seconds = new LinkedHashMap<>();

  Growth(String unit, int smallest) {
    this.unit = unit;
    this.sizes = List.of(smallest, STEP * smallest, STEP * STEP * smallest);
  }

  List<Integer> sizes() {
    return sizes;
  }

  /** A feature's times come in the order of the sizes. */
  void add(String feature, double time) {
    seconds.computeIfAbsent(feature, _ -> new ArrayList<>()).add(time);
  }

  void show() {
    ResultPrinter.figure(unit, "%s  Last step", columns("%,9d", sizes));
    seconds.forEach(
        (feature, times) -> {
          double factor = times.getLast() / times.get(times.size() - 2);
          ResultPrinter.figure(
              "  " + feature,
              "%s %9.1fx%s",
              columns("%9.3f", times),
              factor,
              factor > STEP * ALLOWANCE ? "  grows faster than its input" : "");
        });
  }

  private static String columns(String format, List<? extends Number> values) {
    return values.stream().map(format::formatted).collect(Collectors.joining());
  }
}
