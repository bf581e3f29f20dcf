package io.pinwatch.findings;

import io.pinwatch.regions.RegionRows;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Region;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.ActivitySums;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Fires when balancing one OpenMP region would speed the whole run up 1.05 times, and names the
 * best. A region that is very short, or that loses most of its time in waking its threads, cannot
 * be cured by a schedule, and gets another fix.
 */
final class RegionImbalance {
  private static final double SHORT_INSTANCE_SECONDS = 50e-6;

  private RegionImbalance() {}

  /** Judges the probe's counts if the job has any, and else a report's table. */
  static Optional<Finding> judge(ActivitySums job, List<Region> reported, Thresholds limits) {
    List<Region> regions =
        job.hasRegions() ? RegionRows.of(job.getRegions(), job.getWall()) : reported;
    return regions.stream()
        .filter(region -> orNaN(region.globalSpeedup()) >= limits.regionSpeedup())
        .filter(region -> region.threads() == null || region.threads() > 1)
        .max(Comparator.comparingDouble(region -> orNaN(region.globalSpeedup())))
        .flatMap(region -> describe(region, job));
  }

  private static Optional<Finding> describe(Region region, ActivitySums job) {
    double speedup = orNaN(region.globalSpeedup());
    double overhead = orNaN(region.overhead());
    double instance = orNaN(region.wallSeconds()) / orNaN(region.instances());
    boolean tooFine =
        instance < SHORT_INSTANCE_SECONDS
            || orNaN(region.waitSeconds()) < orNaN(region.syncSeconds()) / 2;
    String lose =
        "The threads of the parallel region in "
            + region.label()
            + " spend "
            + (Double.isNaN(overhead) ? "part" : Phrases.percent(overhead))
            + " of it ";
    String gain = " would make the run up to " + Phrases.percent(speedup - 1) + " faster.";
    FindingDraft draft =
        new FindingDraft(Cause.REGION)
            .evidence("global_speedup", speedup)
            .evidence("overhead", overhead)
            .evidence("instance_seconds", instance)
            .severity(Severity.WARNING)
            .gains(speedup, grantedCoreSeconds(job, region));
    return tooFine
        ? draft.saying(
            lose + "starting and stopping. Saving that" + gain,
            "Give each instance more work: move `omp parallel` out of the enclosing loop, or keep small cases serial with an `if()` clause. `OMP_WAIT_POLICY=active` wakes threads faster.")
        : draft.saying(
            lose + "waiting for each other. Balancing it" + gain,
            "Even out the region's work: give its loop `schedule(dynamic)` or `schedule(guided)`, split its data more evenly, or add `nowait` where a barrier inside it is not needed.");
  }

  /** A report of regions alone tells the run's time only through the speedup. */
  private static double grantedCoreSeconds(ActivitySums job, Region region) {
    return job.hasAllocatedCoreSeconds()
        ? job.getAllocatedCoreSeconds()
        : orNaN(region.threads())
            * orNaN(region.syncSeconds())
            / (1 - 1 / orNaN(region.globalSpeedup()));
  }

  private static double orNaN(@Nullable Number value) {
    return value == null ? Double.NaN : value.doubleValue();
  }
}
