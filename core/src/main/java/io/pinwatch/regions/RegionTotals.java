package io.pinwatch.regions;

import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import io.pinwatch.wire.RegionSums;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds regions up, from processes to nodes to the job. */
public final class RegionTotals {
  private static final Comparator<RegionCounts> LONGEST_FIRST =
      Comparator.comparingDouble((RegionCounts region) -> -meanWall(region))
          .thenComparing(RegionCounts::getAddress);
  private static final Comparator<RegionCounts> COSTLIEST_FIRST =
      Comparator.comparingDouble(region -> -region.getSync() / Math.max(1, region.getCopies()));
  private static final int COSTLIEST = 4;

  private RegionTotals() {}

  static RegionSums of(ProcessRegions process) {
    if (process.getTeam() == 0) {
      return RegionSums.getDefaultInstance();
    }
    // Several threads of a process may each lead a team, and then their regions overlap.
    double serial = Math.max(0, process.getElapsed() - process.getParallel());
    double elapsed = serial + process.getParallel();
    int threads = 0;
    double mostWorked = 0;
    for (int i = 0; i < process.getTidCount(); i++) {
      if (process.getNumber(i) >= 0) {
        threads++;
        mostWorked =
            Math.max(mostWorked, process.getWork(i) + (process.getNumber(i) == 0 ? serial : 0));
      }
    }
    return RegionSums.newBuilder()
        .addAllRegions(process.getRegionsList())
        .setTruncated(process.getTruncated())
        .setElapsed(elapsed)
        .setSerial(serial)
        .setHeld(elapsed * process.getTeam())
        .setOffered(serial + process.getOffered())
        .setWorked(serial + process.getWorked())
        .setThreads(threads)
        .setMostWorked(mostWorked)
        .setReplacesLibgomp(process.getReplacesLibgomp())
        .setOverflowed(process.getOverflowed())
        .build();
  }

  /** For ranks or nodes, which run at the same time: a region's times become means over them. */
  public static RegionSums sideBySide(List<RegionSums> parts) {
    return add(parts, true);
  }

  /** For processes of which each starts when the last has ended: a region's times add up. */
  static RegionSums inTurn(List<RegionSums> parts) {
    return add(parts, false);
  }

  /** The same totals with only the few regions that lose most time, for a window's summary. */
  public static RegionSums costliest(RegionSums sums) {
    return first(COSTLIEST, COSTLIEST_FIRST, sums);
  }

  private static RegionSums first(int limit, Comparator<RegionCounts> order, RegionSums sums) {
    return sums.toBuilder()
        .clearRegions()
        .addAllRegions(sums.getRegionsList().stream().sorted(order).limit(limit).toList())
        .setTruncated(sums.getTruncated() || sums.getRegionsCount() > limit)
        .build();
  }

  static double meanWall(RegionCounts region) {
    return region.getWall() / Math.max(1, region.getCopies());
  }

  private static RegionSums add(List<RegionSums> parts, boolean together) {
    RegionSums.Builder sum = RegionSums.newBuilder();
    Map<RegionKey, RegionCounts> regions = new LinkedHashMap<>();
    for (RegionSums part : parts) {
      sum.setTruncated(sum.getTruncated() || part.getTruncated())
          .setElapsed(sum.getElapsed() + part.getElapsed())
          .setSerial(sum.getSerial() + part.getSerial())
          .setHeld(sum.getHeld() + part.getHeld())
          .setOffered(sum.getOffered() + part.getOffered())
          .setWorked(sum.getWorked() + part.getWorked())
          .setThreads(width(sum.getThreads(), part.getThreads(), together))
          .setMostWorked(
              together
                  ? Math.max(sum.getMostWorked(), part.getMostWorked())
                  : sum.getMostWorked() + part.getMostWorked())
          .setReplacesLibgomp(sum.getReplacesLibgomp() || part.getReplacesLibgomp())
          .setOverflowed(sum.getOverflowed() || part.getOverflowed());
      for (RegionCounts region : part.getRegionsList()) {
        regions.merge(RegionKey.of(region), region, (a, b) -> add(a, b, together));
      }
    }
    return first(RegionLimits.REGIONS, LONGEST_FIRST, sum.addAllRegions(regions.values()).build());
  }

  private static RegionCounts add(RegionCounts a, RegionCounts b, boolean together) {
    RegionCounts betterNamed = a.getFunction().isEmpty() ? b : a;
    return betterNamed.toBuilder()
        .setTeam(Math.max(a.getTeam(), b.getTeam()))
        .setRequested(Math.max(a.getRequested(), b.getRequested()))
        .setCopies(width(a.getCopies(), b.getCopies(), together))
        .setInstances(a.getInstances() + b.getInstances())
        .setWall(a.getWall() + b.getWall())
        .setSync(a.getSync() + b.getSync())
        .setWait(a.getWait() + b.getWait())
        .setIdle(a.getIdle() + b.getIdle())
        .build();
  }

  private static int width(int a, int b, boolean together) {
    return together ? a + b : Math.max(a, b);
  }
}
