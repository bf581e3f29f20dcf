package io.pinwatch.regions;

import io.pinwatch.run.Region;
import io.pinwatch.wire.RegionCounts;
import io.pinwatch.wire.RegionSums;
import java.util.ArrayList;
import java.util.List;

/** The regions table that users see. */
public final class RegionRows {
  private RegionRows() {}

  /**
   * One row for each region, longest first.
   *
   * @param wallSeconds the length of the run or window that the sums cover
   */
  public static List<Region> of(RegionSums sums, double wallSeconds) {
    return sums.getRegionsList().stream()
        .filter(region -> region.getWall() > 0)
        .map(region -> row(region, wallSeconds))
        .toList();
  }

  /** What a reader of the table should know about how it was made. */
  public static List<String> notes(RegionSums sums) {
    List<String> notes = new ArrayList<>();
    if (sums.getReplacesLibgomp()) {
      notes.add(
          "The program ran on LLVM's OpenMP runtime in place of GCC's libgomp, which reports no"
              + " regions.");
    }
    if (sums.getOverflowed()) {
      notes.add("The program has more OpenMP regions or threads than the probe can count.");
    } else if (sums.getTruncated()) {
      notes.add("Only the longest OpenMP regions are listed.");
    }
    sums.getRegionsList().stream()
        .filter(region -> region.getLevel() == 0 && region.getRequested() > region.getTeam())
        .findFirst()
        .map(
            region ->
                "A region asked for %d threads and got %d: check OMP_THREAD_LIMIT and OMP_DYNAMIC."
                    .formatted(region.getRequested(), region.getTeam()))
        .ifPresent(notes::add);
    return notes;
  }

  private static Region row(RegionCounts region, double wallSeconds) {
    double copies = Math.max(1, region.getCopies());
    double wall = RegionTotals.meanWall(region);
    double sync = Math.min(wall, region.getSync() / copies);
    return new Region(
        region.getFunction().isEmpty() ? region.getAddress() : region.getFunction(),
        null,
        region.getTeam(),
        region.getInstances() / copies,
        region.getAddress(),
        region.getLevel(),
        region.getLevel() == 0 ? 0 : null,
        region.getInvokedByProgram() ? "program" : "runtime",
        "parallel",
        wall,
        sync,
        Math.min(sync, region.getWait() / copies),
        sync / wall,
        Region.speedup(wall, sync),
        // The counts and the run's length are read at slightly different moments.
        Region.speedup(Math.max(wall, wallSeconds), sync),
        null);
  }
}
