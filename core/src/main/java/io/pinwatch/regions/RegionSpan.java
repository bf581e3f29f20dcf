package io.pinwatch.regions;

import io.pinwatch.wire.ProcessRegionTableState.Entry;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionSums;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * What a job's regions did on one node in a span of time.
 *
 * @param atWork the ids of the threads in a team that was at work
 */
public record RegionSpan(RegionSums sums, Set<Integer> atWork) {
  public static final RegionSpan NONE = new RegionSpan(RegionSums.getDefaultInstance(), Set.of());

  /** A team is at work when its process spends this part of its time in regions. */
  private static final double AT_WORK = 0.1;

  /** A start is known in ticks, so a process may seem to begin before the last one ended. */
  private static final long TICK_MILLIS = 20;

  private record Lane(List<RegionSums> processes, double end) {}

  /** Spans that follow each other, as one. */
  public static RegionSpan join(List<RegionSpan> spans) {
    if (spans.stream().allMatch(NONE::equals)) {
      return NONE;
    }
    RegionSums sums = RegionTotals.inTurn(spans.stream().map(RegionSpan::sums).toList());
    var atWork = new HashSet<Integer>();
    if (sums.getSerial() <= (1 - AT_WORK) * sums.getElapsed()) {
      spans.forEach(span -> atWork.addAll(span.atWork()));
    }
    return new RegionSpan(sums, atWork);
  }

  /** Processes that ran one after another share a lane, and the lanes run side by side. */
  static RegionSpan of(Collection<Entry> processes) {
    var lanes = new PriorityQueue<>(Comparator.comparingDouble(Lane::end));
    var atWork = new HashSet<Integer>();
    for (Entry process :
        processes.stream().sorted(Comparator.comparingLong(Entry::getStart)).toList()) {
      Lane first = lanes.peek();
      boolean follows = first != null && first.end() <= (double) (process.getStart() + TICK_MILLIS);
      List<RegionSums> lane = follows ? lanes.remove().processes() : new ArrayList<>();
      lane.add(RegionTotals.of(process.getRegions()));
      lanes.add(new Lane(lane, endOf(process)));
      addTeam(process.getRegions(), atWork);
    }
    return new RegionSpan(
        RegionTotals.sideBySide(
            lanes.stream().map(lane -> RegionTotals.inTurn(lane.processes())).toList()),
        atWork);
  }

  /** When the process was last read, in milliseconds on the node's clock. */
  static double endOf(Entry process) {
    return (double) process.getStart() + process.getRegions().getElapsed() * 1000;
  }

  private static void addTeam(ProcessRegions process, Set<Integer> atWork) {
    if (process.getTeam() > 1 && process.getParallel() >= AT_WORK * process.getElapsed()) {
      for (int i = 0; i < process.getTidCount(); i++) {
        if (process.getWork(i) > 0) {
          atWork.add(process.getTid(i));
        }
      }
    }
  }
}
