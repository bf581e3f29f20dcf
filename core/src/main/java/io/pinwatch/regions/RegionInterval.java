package io.pinwatch.regions;

import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import java.util.HashMap;
import java.util.Map;

/** What a process's regions did between two readings of its cumulative counts. */
final class RegionInterval {
  private RegionInterval() {}

  /** An empty {@code earlier} stands for the start of the process. */
  static ProcessRegions between(ProcessRegions earlier, ProcessRegions later) {
    ProcessRegions.Builder interval =
        later.toBuilder()
            .clearRegions()
            .setElapsed(rise(earlier.getElapsed(), later.getElapsed()))
            .setParallel(rise(earlier.getParallel(), later.getParallel()))
            .setOffered(rise(earlier.getOffered(), later.getOffered()))
            .setWorked(rise(earlier.getWorked(), later.getWorked()));
    addRegions(interval, earlier, later);
    Map<Integer, Double> workBefore = new HashMap<>();
    for (int i = 0; i < earlier.getTidCount(); i++) {
      workBefore.put(earlier.getTid(i), earlier.getWork(i));
    }
    for (int i = 0; i < later.getTidCount(); i++) {
      interval.setWork(i, rise(workBefore.getOrDefault(later.getTid(i), 0.0), later.getWork(i)));
    }
    return interval.build();
  }

  private static void addRegions(
      ProcessRegions.Builder interval, ProcessRegions earlier, ProcessRegions later) {
    Map<RegionKey, RegionCounts> before = new HashMap<>();
    earlier.getRegionsList().forEach(region -> before.put(RegionKey.of(region), region));
    for (RegionCounts region : later.getRegionsList()) {
      RegionCounts old = before.get(RegionKey.of(region));
      if (old == null) {
        // One that was merely cut from the earlier list would bring its whole past along.
        if (!earlier.getTruncated()) {
          interval.addRegions(region);
        }
      } else if (region.getWall() > old.getWall()) {
        interval.addRegions(between(old, region));
      }
    }
  }

  private static RegionCounts between(RegionCounts earlier, RegionCounts later) {
    return later.toBuilder()
        .setInstances(Math.max(0, later.getInstances() - earlier.getInstances()))
        .setWall(rise(earlier.getWall(), later.getWall()))
        .setSync(rise(earlier.getSync(), later.getSync()))
        .setWait(rise(earlier.getWait(), later.getWait()))
        .setIdle(rise(earlier.getIdle(), later.getIdle()))
        .build();
  }

  /** The table is read while threads write it, so a count can step back by a moment's worth. */
  private static double rise(double earlier, double later) {
    return Math.max(0, later - earlier);
  }
}
