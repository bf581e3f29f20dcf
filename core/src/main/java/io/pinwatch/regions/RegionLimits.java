package io.pinwatch.regions;

import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import java.util.stream.DoubleStream;

/** The bounds on a process's regions. The collector keeps to them, and the services check them. */
public final class RegionLimits {
  public static final int REGIONS = 128;
  public static final int THREADS = 2048;
  public static final int LEVELS = 15;
  public static final int NAME_LENGTH = 120;
  public static final long INSTANCES = 1L << 44;

  /** Thousands of threads for years, and far from overflowing a sum. */
  public static final double SECONDS = 1e12;

  private RegionLimits() {}

  public static boolean allow(ProcessRegions process) {
    int threads = process.getTidCount();
    return process.getRegionsCount() <= REGIONS
        && threads <= THREADS
        && process.getNumberCount() == threads
        && process.getWorkCount() == threads
        && isCount(process.getTeam())
        && areSeconds(
            process.getElapsed(), process.getParallel(), process.getOffered(), process.getWorked())
        && process.getNumberList().stream().allMatch(number -> isCount(number + 1))
        && process.getWorkList().stream().allMatch(RegionLimits::isSeconds)
        && process.getRegionsList().stream().allMatch(RegionLimits::allow);
  }

  private static boolean allow(RegionCounts region) {
    return region.getAddress().length() <= NAME_LENGTH
        && region.getFunction().length() <= NAME_LENGTH
        && region.getLevel() >= 0
        && region.getLevel() < LEVELS
        && isCount(region.getTeam())
        && isCount(region.getRequested())
        && isCount(region.getCopies())
        && region.getInstances() >= 0
        && region.getInstances() <= INSTANCES
        && areSeconds(region.getWall(), region.getSync(), region.getWait(), region.getIdle());
  }

  private static boolean isCount(int count) {
    return count >= 0 && count <= THREADS;
  }

  private static boolean areSeconds(double... times) {
    return DoubleStream.of(times).allMatch(RegionLimits::isSeconds);
  }

  private static boolean isSeconds(double time) {
    return time >= 0 && time <= SECONDS;
  }
}
