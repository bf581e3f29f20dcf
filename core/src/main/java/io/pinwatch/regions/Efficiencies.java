package io.pinwatch.regions;

import io.pinwatch.wire.RegionSums;
import org.jspecify.annotations.Nullable;

/**
 * The POP efficiencies of a job's OpenMP processes. Serial times region efficiency is the part of
 * the teams' time that went into work.
 *
 * @param serialShare the part of the wall time outside every region
 * @param serial what is left when threads idle through serial code and smaller teams
 * @param region the part of that in which they work
 * @param loadBalance mean over max of the threads' working time
 */
public record Efficiencies(
    @Nullable Double serialShare,
    @Nullable Double serial,
    @Nullable Double region,
    @Nullable Double loadBalance) {

  public static Efficiencies of(RegionSums sums) {
    if (sums.getOverflowed()) {
      // Regions that were not counted would pass for serial code.
      return new Efficiencies(null, null, null, null);
    }
    return new Efficiencies(
        ratio(sums.getSerial(), sums.getElapsed()),
        ratio(sums.getOffered(), sums.getHeld()),
        ratio(sums.getWorked(), sums.getOffered()),
        ratio(sums.getWorked(), sums.getThreads() * sums.getMostWorked()));
  }

  private static @Nullable Double ratio(double part, double whole) {
    return whole > 0 ? Math.min(1, part / whole) : null;
  }
}
