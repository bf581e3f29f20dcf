package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.ThreadTotalsState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The whole-run counters of every thread that a job-on-node has had. A counter only ever rises to
 * the highest value seen, so the order and repetition of frames do not matter. The column END holds
 * the last time at which the thread is known to have lived; NAME holds its kin.
 */
public final class ThreadTotals {
  /** Beyond this many long-ended threads, the lighter half is kept only as sums. */
  public static final int MOST_ENDED = 8192;

  private static final List<ThreadColumn> KEPT =
      List.of(
          ThreadColumn.PROCESS,
          ThreadColumn.TID,
          ThreadColumn.START,
          ThreadColumn.END,
          ThreadColumn.CPU,
          ThreadColumn.WAIT,
          ThreadColumn.MIGRATIONS,
          ThreadColumn.LONGEST_STAY);

  private final LongTable<ThreadColumn> table = new LongTable<>(ThreadColumn.values(), 0);
  private final LongIntHashMap rows = new LongIntHashMap();
  private final List<@Nullable String> names = new ArrayList<>();
  private final List<@Nullable PuSet> masks = new ArrayList<>();
  private final ProcessTable processTable = new ProcessTable();
  private final PuTimes placed = new PuTimes();
  private final PuTimes guessed = new PuTimes();
  private ActivitySums folded = ActivitySums.getDefaultInstance();
  private long foldedAt = -1;

  LongTable<ThreadColumn> table() {
    return table;
  }

  ProcessTable processTable() {
    return processTable;
  }

  /** CPU time from between two frames, which tell where it was spent. */
  PuTimes placed() {
    return placed;
  }

  /** CPU time from before or between the known frames, put where the thread was seen next. */
  PuTimes guessed() {
    return guessed;
  }

  /** Where each thread's CPU time went. Guesses stand in only for the time that is not placed. */
  public void forEachPuTime(PuTimes.Visitor visitor) {
    long[] unplaced = new long[table.size()];
    long[] guesses = new long[table.size()];
    Arrays.setAll(unplaced, row -> table.get(row, ThreadColumn.CPU));
    placed.forEach((row, _, micros) -> unplaced[row] -= micros);
    guessed.forEach((row, _, micros) -> guesses[row] += micros);
    placed.forEach(visitor);
    guessed.forEach(
        (row, pu, micros) -> {
          long part = Math.round(micros * ((double) unplaced[row] / guesses[row]));
          if (part > 0) {
            visitor.visit(row, pu, part);
          }
        });
  }

  ActivitySums folded() {
    return folded;
  }

  public @Nullable String name(int row) {
    return names.get(row);
  }

  /** Whether a frame of this time may list threads that have since been folded into sums. */
  boolean hasFolded(long uptime) {
    return uptime <= foldedAt;
  }

  /**
   * The row of a sampled thread, or -1. Threads mostly keep their order, so a guess is tried first.
   */
  int find(LongTable<ThreadColumn> sampled, int index, int guess) {
    long tid = sampled.get(index, ThreadColumn.TID);
    long start = sampled.get(index, ThreadColumn.START);
    return guess < table.size()
            && table.get(guess, ThreadColumn.TID) == tid
            && table.get(guess, ThreadColumn.START) == start
        ? guess
        : rows.getOrDefault(ProcessTable.key(start, tid), -1);
  }

  int add(long tid, long start, int process) {
    int row = table.addRow();
    rows.put(ProcessTable.key(start, tid), row);
    names.add(null);
    masks.add(null);
    table.set(row, ThreadColumn.TID, tid);
    table.set(row, ThreadColumn.START, start);
    table.set(row, ThreadColumn.END, start);
    table.set(row, ThreadColumn.PROCESS, process);
    table.set(row, ThreadColumn.WAIT, ThreadRows.UNKNOWN);
    table.set(row, ThreadColumn.MIGRATIONS, ThreadRows.UNKNOWN);
    table.set(row, ThreadColumn.LAST_PU, ThreadRows.UNKNOWN);
    return row;
  }

  /** Takes the name, mask and PU of a sample, where it has them. */
  void describe(int row, @Nullable String name, @Nullable PuSet mask, long lastPu) {
    if (name != null && !name.equals(names.get(row))) {
      names.set(row, name);
      table.set(
          row,
          ThreadColumn.NAME,
          row > 0 && name.equals(names.get(row - 1))
              ? table.get(row - 1, ThreadColumn.NAME)
              : ThreadUsage.nameGroupOf(name));
    }
    if (mask != null && !mask.equals(masks.get(row))) {
      masks.set(row, mask);
    }
    if (lastPu >= 0) {
      table.set(row, ThreadColumn.LAST_PU, lastPu);
    }
  }

  /** The rows of the threads that lived at or after the given time. */
  int[] livingFrom(long time) {
    var living = new IntArrayList(table.size());
    for (int row = 0; row < table.size(); row++) {
      if (table.get(row, ThreadColumn.END) >= time) {
        living.add(row);
      }
    }
    return living.toArray();
  }

  /** Who the given threads are, and how long they lived from the given time on. No counters. */
  ThreadUsage lives(int[] chosen, long from) {
    var usage = new ThreadUsage(chosen.length);
    for (int i = 0; i < chosen.length; i++) {
      int row = chosen[i];
      long start = Math.max(from, table.get(row, ThreadColumn.START));
      usage.process[i] = table.getInt(row, ThreadColumn.PROCESS);
      usage.tid[i] = table.getInt(row, ThreadColumn.TID);
      usage.nameGroup[i] = table.getInt(row, ThreadColumn.NAME);
      usage.pu[i] = table.getInt(row, ThreadColumn.LAST_PU);
      usage.mask[i] = masks.get(row);
      usage.start[i] = (start - from) / 1000.0;
      usage.life[i] = (table.get(row, ThreadColumn.END) - start) / 1000.0;
      usage.wait[i] = table.get(row, ThreadColumn.WAIT) < 0 ? Double.NaN : 0;
      usage.migrations[i] = table.get(row, ThreadColumn.MIGRATIONS) < 0 ? Double.NaN : 0;
    }
    return usage;
  }

  /** The given threads' whole lives, with start times counted from the given one. */
  ThreadUsage totals(int[] chosen, long origin) {
    ThreadUsage usage = lives(chosen, 0);
    for (int i = 0; i < chosen.length; i++) {
      int row = chosen[i];
      usage.start[i] = (table.get(row, ThreadColumn.START) - origin) / 1000.0;
      usage.cpu[i] = table.get(row, ThreadColumn.CPU) / 1e6;
      usage.wait[i] += table.get(row, ThreadColumn.WAIT) / 1e6;
      usage.migrations[i] += (double) table.get(row, ThreadColumn.MIGRATIONS);
      usage.samePu[i] = Math.min(usage.life[i], table.get(row, ThreadColumn.LONGEST_STAY) / 1000.0);
    }
    return usage;
  }

  /** The lighter half of the threads that ended before the given time, if there are too many. */
  int[] surplus(long endedBefore) {
    if (table.size() <= MOST_ENDED || table.size() - livingFrom(endedBefore).length <= MOST_ENDED) {
      return new int[0];
    }
    return IntStream.range(0, table.size())
        .filter(row -> table.get(row, ThreadColumn.END) < endedBefore)
        .boxed()
        .sorted(Comparator.comparingLong(row -> -table.get(row, ThreadColumn.CPU)))
        .skip(MOST_ENDED / 2)
        .mapToInt(Integer::intValue)
        .sorted()
        .toArray();
  }

  /**
   * A thread totals that has the dropped threads only as the given sums.
   *
   * @param moved receives each row's new index, or -1
   */
  ThreadTotals without(int[] dropped, ActivitySums sums, long uptime, int[] moved) {
    var kept = new ThreadTotals();
    kept.copyRows(this, dropped, moved);
    int goneProcesses = processTable.members().size() - kept.processTable.members().size();
    kept.folded =
        SumMerger.of(List.of(folded, sums.toBuilder().setProcesses(goneProcesses).build()));
    kept.foldedAt = uptime;
    return kept;
  }

  /** Adds the threads of another job-on-node of the same boot. */
  void absorb(ThreadTotals other) {
    copyRows(other, new int[0], new int[other.table.size()]);
    folded = SumMerger.of(List.of(folded, other.folded));
  }

  private void copyRows(ThreadTotals source, int[] dropped, int[] moved) {
    for (int row = 0; row < source.table.size(); row++) {
      moved[row] = -1;
      if (Arrays.binarySearch(dropped, row) < 0) {
        int process = source.table.getInt(row, ThreadColumn.PROCESS);
        moved[row] =
            copy(
                source.table,
                row,
                processTable.enter(
                    source.processTable.sample(process),
                    source.processTable.members().get(process).environment(),
                    false),
                source.names.get(row),
                source.masks.get(row));
      }
    }
    placed.addAll(source.placed, moved);
    guessed.addAll(source.guessed, moved);
  }

  ThreadTotalsState save() {
    var state = ThreadTotalsState.newBuilder().setFolded(folded).setFoldedAt(foldedAt);
    processTable.save(state);
    var threads = new ThreadRows(table.size());
    for (int row = 0; row < table.size(); row++) {
      threads.add(names.get(row), masks.get(row), table.getInt(row, ThreadColumn.LAST_PU));
      for (ThreadColumn column : KEPT) {
        threads.table().set(row, column, table.get(row, column));
      }
    }
    return state
        .setPlaced(placed.save())
        .setGuessed(guessed.save())
        .setThreads(threads.encode())
        .build();
  }

  static ThreadTotals restore(ThreadTotalsState state) {
    var totals = new ThreadTotals();
    for (ProcessSample process : state.getProcessesList()) {
      totals.processTable.enter(
          process, state.getEnvironments(process.getEnvironment()).getVariablesMap(), false);
    }
    ThreadRows threads = ThreadRows.decode(state.getThreads());
    for (int row = 0; row < threads.size(); row++) {
      totals.copy(
          threads.table(),
          row,
          threads.table().getInt(row, ThreadColumn.PROCESS),
          threads.name(row),
          threads.mask(row));
    }
    totals.placed.restore(state.getPlaced());
    totals.guessed.restore(state.getGuessed());
    totals.folded = state.getFolded();
    totals.foldedAt = state.getFoldedAt();
    return totals;
  }

  private int copy(
      LongTable<ThreadColumn> source,
      int from,
      int process,
      @Nullable String name,
      @Nullable PuSet mask) {
    int row =
        add(source.get(from, ThreadColumn.TID), source.get(from, ThreadColumn.START), process);
    for (ThreadColumn column : KEPT) {
      table.set(row, column, source.get(from, column));
    }
    table.set(row, ThreadColumn.PROCESS, process);
    describe(row, name, mask, source.get(from, ThreadColumn.LAST_PU));
    return row;
  }
}
