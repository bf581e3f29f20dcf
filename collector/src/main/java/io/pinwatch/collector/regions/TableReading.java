package io.pinwatch.collector.regions;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * One reading of a table's numbers. The job may have written anything there, so a site with one
 * impossible cell is left out, and the totals are then marked as incomplete.
 */
final class TableReading {
  private static final double NANOS = 1e9;

  /** For the time that reading takes, and the ticks in which a process's start is known. */
  private static final long SLACK_NANOS = 60_000_000_000L;

  /** A site's cells, added up. Times are seconds. */
  static final class SiteSum {
    final int index;
    private final BitSet leaders = new BitSet();
    private int level;
    private int team;
    private long instances;
    private double wall;
    private double offered;
    private double worked;
    private double meanWork;
    private double meanDelay;
    private boolean spoilt;

    private SiteSum(int index) {
      this.index = index;
    }
  }

  private final ByteBuffer head;
  private final ByteBuffer cells;
  private final double[] workByThread;
  private final Map<Integer, SiteSum> sites = new HashMap<>();
  private boolean incomplete;

  /** Copies the table's numbers into the arena. */
  TableReading(SharedTable table, Arena arena) throws IOException {
    head = table.read(arena, 0, TableLayout.SITES);
    workByThread = new double[used(TableLayout.HEADER_THREADS, TableLayout.MAX_THREADS)];
    int count = used(TableLayout.HEADER_CELLS, TableLayout.MAX_CELLS);
    cells = table.read(arena, TableLayout.CELLS, count * TableLayout.CELL_SIZE);
    incomplete = head.getInt(TableLayout.HEADER_OVERFLOWED) != 0;
  }

  private int used(int field, int most) {
    boolean understood = head.getInt(TableLayout.HEADER_VERSION) == TableLayout.VERSION;
    return understood ? Math.clamp(head.getInt(field), 0, most) : 0;
  }

  int cellCount() {
    return cells.capacity() / TableLayout.CELL_SIZE;
  }

  /** The process's id in its own namespace. */
  int ownPid() {
    return head.getInt(TableLayout.HEADER_PID);
  }

  /** When the process exited, on the monotonic clock; 0 if it has not, or was killed. */
  long exitedAt() {
    return head.getLong(TableLayout.HEADER_ENDED_AT);
  }

  long lastEvent() {
    long last = 0;
    for (int cell = 0; cell < cells.capacity(); cell += TableLayout.CELL_SIZE) {
      last = Math.max(last, cells.getLong(cell + TableLayout.CELL_LAST_EVENT));
    }
    return last;
  }

  /** Adds the cells up, with stopwatches that still run read at the given time. */
  void add(long now, long ageNanos) {
    for (int cell = 0; cell < cells.capacity(); cell += TableLayout.CELL_SIZE) {
      if (cells.getInt(cell + TableLayout.CELL_TEAM) != 0) {
        addCell(cell, now, ageNanos + SLACK_NANOS);
      }
    }
    incomplete |= sites.values().removeIf(site -> site.spoilt);
  }

  private void addCell(int cell, long now, long longest) {
    int index = cells.getChar(cell + TableLayout.CELL_SITE);
    int thread = cells.getChar(cell + TableLayout.CELL_THREAD);
    if (index >= TableLayout.MAX_SITES) {
      incomplete = true;
      return;
    }
    int team = cells.getInt(cell + TableLayout.CELL_TEAM);
    int level = cells.getInt(cell + TableLayout.CELL_LEVEL);
    long instances = cells.getLong(cell + TableLayout.CELL_INSTANCES);
    long wall = stopwatch(cells.getLong(cell + TableLayout.CELL_WALL), now);
    long work = stopwatch(cells.getLong(cell + TableLayout.CELL_WORK), now);
    long delay = cells.getLong(cell + TableLayout.CELL_DELAY);
    SiteSum site = sites.computeIfAbsent(index, SiteSum::new);
    site.spoilt |=
        head.get(TableLayout.INCOMPLETE + index) != 0
            || !within(thread, TableLayout.MAX_THREADS - 1)
            || !within(team, TableLayout.MAX_THREADS)
            || !within(level, RegionLimits.LEVELS - 1)
            || !within(instances, RegionLimits.INSTANCES - site.instances)
            || !within(wall, longest)
            || !within(work, longest)
            || !within(delay, longest);
    if (site.spoilt) {
      return;
    }
    site.level = level;
    site.team = Math.max(site.team, team);
    site.instances += instances;
    site.wall += wall / NANOS;
    site.offered += wall / NANOS * team;
    site.worked += work / NANOS;
    site.meanWork += work / NANOS / team;
    site.meanDelay += delay / NANOS / team;
    if (instances > 0) {
      site.leaders.set(thread);
    }
    if (level == 0 && thread < workByThread.length) {
      workByThread[thread] += work / NANOS;
    }
  }

  List<SiteSum> longestFirst() {
    return sites.values().stream()
        .filter(site -> site.instances > 0)
        .sorted(Comparator.comparingDouble(site -> -site.wall / site.leaders.cardinality()))
        .toList();
  }

  /** Sets a region's numbers, and leaves its names. */
  RegionCounts.Builder count(SiteSum site, RegionCounts.Builder region) {
    double sync = Math.max(0, site.wall - site.meanWork);
    int requested = head.getInt(TableLayout.REQUESTED + site.index * Integer.BYTES);
    return region
        .setLevel(site.level)
        .setTeam(site.team)
        .setRequested(Math.clamp(requested, 0, RegionLimits.THREADS))
        .setCopies(site.leaders.cardinality())
        .setInstances(site.instances)
        .setWall(seconds(site.wall))
        .setSync(seconds(sync))
        .setWait(seconds(sync - site.meanDelay))
        .setIdle(seconds(site.offered - site.worked));
  }

  ProcessRegions.Builder totals() {
    ProcessRegions.Builder totals =
        ProcessRegions.newBuilder()
            .setOverflowed(incomplete)
            .setReplacesLibgomp(head.getInt(TableLayout.HEADER_REPLACES_LIBGOMP) != 0);
    for (SiteSum site : sites.values()) {
      if (site.level == 0) {
        totals
            .setTeam(Math.max(totals.getTeam(), site.team))
            .setParallel(seconds(totals.getParallel() + site.wall))
            .setOffered(seconds(totals.getOffered() + site.offered))
            .setWorked(seconds(totals.getWorked() + site.worked));
      }
    }
    return totals;
  }

  int threadCount() {
    return workByThread.length;
  }

  /**
   * Lists the threads.
   *
   * @param nodeTid turns a thread's id in its own namespace into the node's
   */
  void addThreads(ProcessRegions.Builder process, IntUnaryOperator nodeTid) {
    for (int thread = 0; thread < workByThread.length; thread++) {
      int member = TableLayout.MEMBERS + thread * TableLayout.MEMBER_SIZE;
      int number = head.getInt(member + TableLayout.MEMBER_NUMBER);
      process
          .addTid(nodeTid.applyAsInt(head.getInt(member + TableLayout.MEMBER_TID)))
          .addNumber(within(number, TableLayout.MAX_THREADS - 1) ? number : -1)
          .addWork(seconds(workByThread[thread]));
    }
  }

  private static long stopwatch(long word, long now) {
    return (word >> 1) + ((word & 1) == 0 ? 0 : now);
  }

  private static boolean within(long value, long most) {
    return value >= 0 && value <= most;
  }

  private static double seconds(double time) {
    return Math.clamp(time, 0, RegionLimits.SECONDS);
  }
}
