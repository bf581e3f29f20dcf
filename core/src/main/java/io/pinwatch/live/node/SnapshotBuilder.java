package io.pinwatch.live.node;

import com.carrotsearch.hppc.sorting.IndirectSort;
import io.pinwatch.frame.LongTable;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.SnapshotThreads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lays out where a job's busiest threads ran on a node over a few intervals, in a bounded size. */
final class SnapshotBuilder {
  static final long PERIOD_MILLIS = 5000;
  static final int MOST_THREADS = 256;
  static final int MOST_CELLS = 512;

  /** A thread that asks for less of the time is asleep, and a shorter stay on a PU is noise. */
  private static final double LEAST_SHARE = 0.01;

  private record Cell(int thread, int pu, double share) {}

  private final ThreadTotals totals;
  private final List<Interval> intervals;
  private final double seconds;
  private final int[] rows;
  private final ThreadUsage usage;
  private final Snapshot.Builder snapshot = Snapshot.newBuilder();
  private final SnapshotThreads.Builder table = SnapshotThreads.newBuilder();

  /** Each listed thread's place in the table, by its row in the thread totals; else -1. */
  private final int[] listed;

  private SnapshotBuilder(ThreadTotals totals, Intervals window) {
    this.totals = totals;
    this.intervals = window.all();
    this.seconds = window.seconds();
    this.rows = totals.livingFrom(window.from());
    this.listed = new int[totals.table().size()];
    Arrays.fill(listed, -1);
    this.usage = window.usage(totals, rows);
    double active = (ThreadUsage.sum(usage.cpu, usage.all()) + window.unseen() / 1000.0) / seconds;
    snapshot.setActiveThreads(Math.round(1000 * active) / 1000.0);
  }

  static Snapshot.Builder of(ThreadTotals totals, Intervals window) {
    var layout = new SnapshotBuilder(totals, window);
    layout.addThreads();
    layout.addCells();
    return layout.snapshot.setTable(layout.table.build().toByteString());
  }

  private void addThreads() {
    boolean[] chosen = busiest();
    var names = new HashMap<String, Integer>();
    int process = -1;
    int number = 0;
    boolean named = false;
    for (int thread : byProcessAndAge()) {
      if (usage.process[thread] != process) {
        process = usage.process[thread];
        number = 0;
        named = false;
      }
      if (chosen[thread]) {
        if (!named) {
          table.addRanks(nameOf(totals.processTable().members().get(process), names));
          named = true;
        }
        listed[rows[thread]] = table.getNumberCount();
        table
            .addRank(table.getRanksCount() - 1)
            .addNumber(number)
            .addCpu(permille(usage.cpu[thread] / seconds))
            .addWait(
                Double.isNaN(usage.wait[thread]) ? -1 : permille(usage.wait[thread] / seconds));
      }
      number++;
    }
    snapshot.setThreads(table.getNumberCount());
  }

  private boolean[] busiest() {
    int[] awake =
        ThreadUsage.filter(usage.all(), each -> usage.demand(each) >= LEAST_SHARE * seconds);
    if (awake.length > MOST_THREADS) {
      snapshot.setOmittedThreads(awake.length - MOST_THREADS);
      awake =
          IndirectSort.mergesort(awake, (a, b) -> Double.compare(usage.demand(b), usage.demand(a)));
      awake = Arrays.copyOf(awake, MOST_THREADS);
    }
    boolean[] chosen = new boolean[usage.size];
    for (int thread : awake) {
      chosen[thread] = true;
    }
    return chosen;
  }

  private int[] byProcessAndAge() {
    LongTable<ThreadTotals.Field> threads = totals.table();
    long[] ages = new long[usage.size];
    Arrays.setAll(
        ages,
        each ->
            ProcessTable.key(threads.get(rows[each], ThreadTotals.Field.START), usage.tid[each]));
    return IndirectSort.mergesort(
        usage.all(),
        (a, b) ->
            usage.process[a] != usage.process[b]
                ? Integer.compare(usage.process[a], usage.process[b])
                : Long.compare(ages[a], ages[b]));
  }

  /**
   * "3" for rank 3, "3.1" for the next process of that rank, and "p0", "p1" for those with none.
   */
  private static String nameOf(ProcessInfo process, Map<String, Integer> taken) {
    String name = process.rank() == null ? "p" : process.rank().toString();
    int earlier = taken.merge(name, 1, Integer::sum) - 1;
    if (process.rank() == null) {
      return name + earlier;
    }
    return earlier == 0 ? name : name + "." + earlier;
  }

  private void addCells() {
    var times = new PuTimes();
    for (Interval interval : intervals) {
      interval.forEachPuTime(
          (row, pu, micros) -> {
            if (row >= 0 && listed[row] >= 0) {
              times.addExactly(listed[row], pu, micros);
            }
          });
    }
    var cells = new ArrayList<Cell>();
    times.forEach(
        (thread, pu, micros) -> {
          if (micros / 1e6 >= LEAST_SHARE * seconds) {
            cells.add(new Cell(thread, pu, micros / 1e6 / seconds));
          }
        });
    if (cells.size() > MOST_CELLS) {
      cells.sort(Comparator.comparingDouble(Cell::share).reversed());
    }
    int kept = Math.min(MOST_CELLS, cells.size());
    for (Cell cell : cells.subList(0, kept)) {
      table.addCellThread(cell.thread()).addCellPu(cell.pu()).addCellShare(permille(cell.share()));
    }
    snapshot.setCells(kept).setOmittedCells(cells.size() - kept);
  }

  /** The kernel brings a running thread's counter up to date only now and then. */
  private static int permille(double share) {
    return (int) Math.round(1000 * Math.min(1, share));
  }
}
