package io.pinwatch.collector.regions;

import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** A process that has a table, and the newest reading of it. Times are on the monotonic clock. */
final class ProbedProcess implements AutoCloseable {
  private final ProbeClient task;
  private final SharedTable table;
  private final NestedThreadIds nestedIds;
  private Map<Integer, RegionCounts> names = Map.of();
  private ProcessRegions regions = ProcessRegions.getDefaultInstance();
  private long readAt;
  private int cells;

  ProbedProcess(ProbeClient task, SharedTable table) {
    this.task = task;
    this.table = table;
    this.nestedIds = new NestedThreadIds(task.pid());
    this.readAt = task.startedAt();
  }

  ProbeClient task() {
    return task;
  }

  ProcessRegions regions() {
    return regions;
  }

  long readAt() {
    return readAt;
  }

  int cells() {
    return cells;
  }

  void read(boolean alive, int mostRegions, int mostThreads, Consumer<ParallelConstruct> onNewSite)
      throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      var reading = new TableReading(table, arena);
      long now = System.nanoTime();
      // Of a killed process, only the last sign of life is known.
      long until =
          alive && reading.exitedAt() == 0
              ? now
              : Math.max(reading.exitedAt(), reading.lastEvent());
      readAt = Math.clamp(until, Math.min(readAt, now), now);
      cells = reading.cellCount();
      long age = Math.max(0, readAt - task.startedAt());
      reading.add(readAt, age);
      ProcessRegions.Builder process = reading.totals().setElapsed(age / 1e9);
      List<TableReading.SiteSum> all = reading.longestFirst();
      List<TableReading.SiteSum> listed = all.subList(0, Math.min(mostRegions, all.size()));
      name(listed, onNewSite, arena);
      for (TableReading.SiteSum site : listed) {
        RegionCounts name = names.get(site.index);
        if (name != null) {
          process.addRegions(reading.count(site, name.toBuilder()));
        }
      }
      if (reading.threadCount() <= mostThreads) {
        reading.addThreads(
            process,
            reading.ownPid() == task.pid()
                ? IntUnaryOperator.identity()
                : nestedIds.of(reading.threadCount()));
      }
      regions = process.setTruncated(process.getRegionsCount() < all.size()).build();
    }
  }

  /** Keeps the names of the listed sites, and of no others. */
  private void name(
      List<TableReading.SiteSum> listed, Consumer<ParallelConstruct> onNewSite, Arena arena)
      throws IOException {
    var kept = new HashMap<Integer, RegionCounts>();
    for (TableReading.SiteSum sum : listed) {
      RegionCounts known = names.get(sum.index);
      if (known != null) {
        kept.put(sum.index, known);
        continue;
      }
      int offset = TableLayout.SITES + sum.index * TableLayout.SITE_SIZE;
      ParallelConstruct site =
          ParallelConstruct.parse(table.read(arena, offset, TableLayout.SITE_SIZE));
      if (site != null) {
        onNewSite.accept(site);
        kept.put(
            sum.index,
            RegionCounts.newBuilder()
                .setAddress(site.address())
                .setFunction(ParallelConstruct.functionName(site.symbol()))
                .setInvokedByProgram(site.invokedByProgram())
                .build());
      }
    }
    names = kept;
  }

  @Override
  public void close() {
    table.close();
  }
}
