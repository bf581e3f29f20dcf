package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import io.pinwatch.frame.CounterColumns;
import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.ThreadTotalsState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The whole-run counters of every thread that a job has had on a node. A counter only rises, so the
 * order and repetition of frames do not matter.
 */
public final class ThreadTotals {
  /** Beyond this many long-ended threads, the lighter half is kept only as sums. */
  public static final int MOST_ENDED = 8192;

  /** What is known of a thread besides its counters. Times are milliseconds on the node's clock. */
  enum Field {
    PROCESS,
    TID,
    START,
    /** The last time at which the thread is known to have lived. */
    LAST_SEEN,
    /** See {@link ThreadUsage#nameGroupOf}. */
    NAME_GROUP,
    LAST_PU,
    LONGEST_STAY
  }

  /** A stored table has the columns of a frame. */
  private static final Map<Field, ThreadColumn> STORED =
      Map.of(
          Field.PROCESS,
          ThreadColumn.PROCESS,
          Field.TID,
          ThreadColumn.TID,
          Field.START,
          ThreadColumn.START,
          Field.LAST_SEEN,
          ThreadColumn.END,
          Field.LONGEST_STAY,
          ThreadColumn.LONGEST_STAY);

  private final LongTable<Field> table = new LongTable<>(Field.values(), 0);
  private final CounterColumns counters = new CounterColumns(0);

  /** For counters that a new collector has started again: what they had reached before. */
  private final CounterColumns offsets = new CounterColumns(0);

  private final LongIntHashMap rows = new LongIntHashMap();
  private final List<@Nullable String> names = new ArrayList<>();
  private final List<@Nullable PuSet> masks = new ArrayList<>();
  private final ProcessTable processTable = new ProcessTable();
  private final PuTimes placed = new PuTimes();
  private final PuTimes guessed = new PuTimes();
  private ActivitySums folded = ActivitySums.getDefaultInstance();
  private long foldedAt = -1;

  LongTable<Field> table() {
    return table;
  }

  CounterColumns counters() {
    return counters;
  }

  /**
   * Takes in a counter's value, and returns by how much its total rose.
   *
   * @param newest no later frame has shown the thread
   */
  long merge(int row, ThreadCounter counter, long value, boolean newest) {
    long before = counters.get(row, counter);
    long total = value;
    if (counter.merge != ThreadCounter.Merge.HIGHEST) {
      if (!newest || value < 0 || counter.merge == ThreadCounter.Merge.DERIVED) {
        return 0;
      }
      total += Math.max(0, offsets.get(row, counter));
      if (total < before) {
        offsets.set(row, counter, before - value);
      }
    }
    if (total <= before) {
      return 0;
    }
    counters.set(row, counter, total);
    return total - Math.max(0, before);
  }

  ProcessTable processTable() {
    return processTable;
  }

  /** CPU time from between two frames, which tell where it was spent. */
  public PuTimes placed() {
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
    Arrays.setAll(
        unplaced, row -> counters.get(row, ThreadCounter.CPU) - placed.unlistedOfThread(row));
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
  int find(long tid, long start, int guess) {
    return guess < table.size()
            && table.get(guess, Field.TID) == tid
            && table.get(guess, Field.START) == start
        ? guess
        : rows.getOrDefault(ProcessTable.key(start, tid), -1);
  }

  int add(long tid, long start, int process) {
    int row = table.addRow();
    rows.put(ProcessTable.key(start, tid), row);
    names.add(null);
    masks.add(null);
    table.set(row, Field.TID, tid);
    table.set(row, Field.START, start);
    table.set(row, Field.LAST_SEEN, start);
    table.set(row, Field.PROCESS, process);
    table.set(row, Field.LAST_PU, ThreadRows.UNKNOWN);
    table.set(row, Field.LONGEST_STAY, ThreadRows.UNKNOWN);
    return row;
  }

  /** Takes the name, mask and PU of a sample, where it has them. */
  void describe(int row, @Nullable String name, @Nullable PuSet mask, long lastPu) {
    if (name != null && !name.equals(names.get(row))) {
      names.set(row, name);
      table.set(
          row,
          Field.NAME_GROUP,
          row > 0 && name.equals(names.get(row - 1))
              ? table.get(row - 1, Field.NAME_GROUP)
              : ThreadUsage.nameGroupOf(name));
    }
    if (mask != null && !mask.equals(masks.get(row))) {
      masks.set(row, mask);
    }
    if (lastPu >= 0) {
      table.set(row, Field.LAST_PU, lastPu);
    }
  }

  /** In seconds, by the index in the process table. */
  double[] cpuByProcess() {
    double[] seconds = new double[processTable.members().size()];
    for (int row = 0; row < table.size(); row++) {
      seconds[table.getInt(row, Field.PROCESS)] += counters.get(row, ThreadCounter.CPU) / 1e6;
    }
    return seconds;
  }

  /** The rows of the threads that lived at or after the given time. */
  int[] livingFrom(long time) {
    var living = new IntArrayList(table.size());
    for (int row = 0; row < table.size(); row++) {
      if (table.get(row, Field.LAST_SEEN) >= time) {
        living.add(row);
      }
    }
    return living.toArray();
  }

  /** What the given threads did from a time on, in which their counters rose as given. */
  ThreadUsage usage(int[] chosen, long from, CounterColumns rises) {
    var usage = new ThreadUsage(chosen.length);
    for (int i = 0; i < chosen.length; i++) {
      int row = chosen[i];
      long start = Math.max(from, table.get(row, Field.START));
      usage.process[i] = table.getInt(row, Field.PROCESS);
      usage.tid[i] = table.getInt(row, Field.TID);
      usage.nameGroup[i] = table.getInt(row, Field.NAME_GROUP);
      usage.pu[i] = table.getInt(row, Field.LAST_PU);
      usage.mask[i] = masks.get(row);
      usage.start[i] = (start - from) / 1000.0;
      usage.life[i] = (table.get(row, Field.LAST_SEEN) - start) / 1000.0;
    }
    new CounterConverter(chosen, rises, counters).fill(usage);
    return usage;
  }

  /** The given threads' whole lives, with start times counted from the given one. */
  ThreadUsage wholeLives(int[] chosen, long origin) {
    ThreadUsage usage = usage(chosen, 0, counters);
    for (int i = 0; i < chosen.length; i++) {
      long stay = table.get(chosen[i], Field.LONGEST_STAY);
      usage.start[i] = (table.get(chosen[i], Field.START) - origin) / 1000.0;
      usage.samePu[i] = stay < 0 ? Double.NaN : Math.min(usage.life[i], stay / 1000.0);
    }
    return usage;
  }

  /** The lighter half of the threads that ended before the given time, if there are too many. */
  int[] surplus(long endedBefore) {
    if (table.size() <= MOST_ENDED || table.size() - livingFrom(endedBefore).length <= MOST_ENDED) {
      return new int[0];
    }
    return IntStream.range(0, table.size())
        .filter(row -> table.get(row, Field.LAST_SEEN) < endedBefore)
        .boxed()
        .sorted(Comparator.comparingLong(row -> -counters.get(row, ThreadCounter.CPU)))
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

  /** Adds the threads of another of the job's stays during the same boot. */
  void absorb(ThreadTotals other) {
    copyRows(other, new int[0], new int[other.table.size()]);
    folded = SumMerger.of(List.of(folded, other.folded));
  }

  private void copyRows(ThreadTotals source, int[] dropped, int[] moved) {
    for (int row = 0; row < source.table.size(); row++) {
      moved[row] = -1;
      if (Arrays.binarySearch(dropped, row) < 0) {
        int process = source.table.getInt(row, Field.PROCESS);
        moved[row] =
            add(
                source.table.get(row, Field.TID),
                source.table.get(row, Field.START),
                processTable.enter(
                    source.processTable.sample(process),
                    source.processTable.members().get(process).environment(),
                    false));
        table.set(moved[row], Field.LAST_SEEN, source.table.get(row, Field.LAST_SEEN));
        table.set(moved[row], Field.LONGEST_STAY, source.table.get(row, Field.LONGEST_STAY));
        describe(
            moved[row],
            source.names.get(row),
            source.masks.get(row),
            source.table.get(row, Field.LAST_PU));
        counters.copyRow(source.counters, row, moved[row]);
        offsets.copyRow(source.offsets, row, moved[row]);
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
      int index = threads.add(names.get(row), masks.get(row), table.getInt(row, Field.LAST_PU));
      STORED.forEach(
          (field, column) -> threads.table().set(index, column, table.get(index, field)));
      threads.counters().copyRow(counters, row, row);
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
    totals.counters.expect(threads.size());
    for (int row = 0; row < threads.size(); row++) {
      LongTable<ThreadColumn> stored = threads.table();
      int index =
          totals.add(stored.get(row, ThreadColumn.TID), stored.get(row, ThreadColumn.START), 0);
      STORED.forEach((field, column) -> totals.table.set(index, field, stored.get(index, column)));
      totals.describe(
          row, threads.name(row), threads.mask(row), stored.get(row, ThreadColumn.LAST_PU));
      totals.counters.copyRow(threads.counters(), row, row);
    }
    totals.placed.restore(state.getPlaced());
    totals.guessed.restore(state.getGuessed());
    totals.folded = state.getFolded();
    totals.foldedAt = state.getFoldedAt();
    return totals;
  }
}
