package io.pinwatch.findings;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Region;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * Fires when balancing one OpenMP region would speed the whole run up 1.05 times, and names the
 * best.
 */
final class RegionImbalance {
  private RegionImbalance() {}

  static Optional<Finding> judge(List<Region> regions, Thresholds limits) {
    ToDoubleFunction<Region> speedup =
        region -> Objects.requireNonNullElse(region.globalSpeedup(), 1.0);
    return regions.stream()
        .filter(
            region ->
                speedup.applyAsDouble(region) >= limits.regionSpeedup()
                    && Objects.requireNonNullElse(region.threads(), 2) > 1)
        .max(Comparator.comparingDouble(speedup))
        .flatMap(region -> describe(region, speedup.applyAsDouble(region)));
  }

  private static Optional<Finding> describe(Region region, double speedup) {
    double overhead = Objects.requireNonNullElse(region.overhead(), Double.NaN);
    return new Draft(Cause.REGION)
        .evidence("global_speedup", speedup)
        .evidence("overhead", overhead)
        .wasted(
            region.syncSeconds() == null || region.threads() == null
                ? Double.NaN
                : region.syncSeconds() * region.threads())
        .saying(
            "The threads of the parallel region in "
                + region.function()
                + (region.location() == null ? "" : " (" + region.location() + ")")
                + " wait for each other. Balancing it would make the run "
                + Words.percent(speedup - 1)
                + " faster.",
            "Even out the region's work: give its loop `schedule(dynamic)` or `schedule(guided)`, or split its data more evenly.");
  }
}
