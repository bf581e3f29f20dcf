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
  private final Task task;
  private final SharedTable table;
  private final NestedThreadIds nestedIds;
  private Map<Integer, RegionCounts> names = Map.of();
  private ProcessRegions regions = ProcessRegions.getDefaultInstance();
  private long readAt;
  private int cells;

  ProbedProcess(Task task, SharedTable table) {
    this.task = task;
    this.table = table;
    this.nestedIds = new NestedThreadIds(task.pid());
    this.readAt = task.startedAt();
  }

  Task task() {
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

  void read(boolean alive, int mostRegions, int mostThreads, Consumer<Site> onNewSite)
      throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      var tally = new Tally(table, arena);
      long now = System.nanoTime();
      // Of a killed process, only the last sign of life is known.
      long until =
          alive && tally.exitedAt() == 0 ? now : Math.max(tally.exitedAt(), tally.lastEvent());
      readAt = Math.clamp(until, Math.min(readAt, now), now);
      cells = tally.cellCount();
      long age = Math.max(0, readAt - task.startedAt());
      tally.add(readAt, age);
      ProcessRegions.Builder process = tally.totals().setElapsed(age / 1e9);
      List<Tally.SiteSum> all = tally.longestFirst();
      List<Tally.SiteSum> listed = all.subList(0, Math.min(mostRegions, all.size()));
      name(listed, onNewSite, arena);
      for (Tally.SiteSum site : listed) {
        RegionCounts name = names.get(site.index);
        if (name != null) {
          process.addRegions(tally.count(site, name.toBuilder()));
        }
      }
      if (tally.threadCount() <= mostThreads) {
        tally.addThreads(
            process,
            tally.ownPid() == task.pid()
                ? IntUnaryOperator.identity()
                : nestedIds.of(tally.threadCount()));
      }
      regions = process.setTruncated(process.getRegionsCount() < all.size()).build();
    }
  }

  /** Keeps the names of the listed sites, and of no others. */
  private void name(List<Tally.SiteSum> listed, Consumer<Site> onNewSite, Arena arena)
      throws IOException {
    var kept = new HashMap<Integer, RegionCounts>();
    for (Tally.SiteSum sum : listed) {
      RegionCounts known = names.get(sum.index);
      if (known != null) {
        kept.put(sum.index, known);
        continue;
      }
      int offset = TableLayout.SITES + sum.index * TableLayout.SITE_SIZE;
      Site site = Site.parse(table.read(arena, offset, TableLayout.SITE_SIZE));
      if (site != null) {
        onNewSite.accept(site);
        kept.put(
            sum.index,
            RegionCounts.newBuilder()
                .setAddress(site.address())
                .setFunction(Site.functionName(site.symbol()))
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
