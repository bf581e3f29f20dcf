package io.pinwatch.live;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import io.pinwatch.frame.Column;
import io.pinwatch.frame.Table;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.measure.Sums;
import io.pinwatch.measure.Usage;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.LedgerState;
import io.pinwatch.wire.Measures;
import io.pinwatch.wire.ProcessSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The whole-run counters of every thread that a stint has had. A counter only ever rises to the
 * highest value seen, so the order and repetition of frames do not matter. The column END holds the
 * last time at which the thread is known to have lived; NAME holds its kin.
 */
final class Ledger {
  /** Beyond this many long-ended threads, the lighter half is kept only as sums. */
  static final int MOST_ENDED = 8192;

  private static final List<Column> KEPT =
      List.of(
          Column.PROCESS,
          Column.TID,
          Column.START,
          Column.END,
          Column.CPU,
          Column.WAIT,
          Column.MIGRATIONS,
          Column.LONGEST_STAY);

  private final Table<Column> table = new Table<>(Column.values(), 0);
  private final LongIntHashMap rows = new LongIntHashMap();
  private final List<@Nullable String> names = new ArrayList<>();
  private final List<@Nullable PuSet> masks = new ArrayList<>();
  private final Roster roster = new Roster();
  private final PuTimes placed = new PuTimes();
  private final PuTimes guessed = new PuTimes();
  private Measures folded = Measures.getDefaultInstance();
  private long foldedAt = -1;

  Table<Column> table() {
    return table;
  }

  Roster roster() {
    return roster;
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
  void forEachPuTime(PuTimes.Visitor visitor) {
    long[] unplaced = new long[table.size()];
    long[] guesses = new long[table.size()];
    Arrays.setAll(unplaced, row -> table.get(row, Column.CPU));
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

  Measures folded() {
    return folded;
  }

  @Nullable String name(int row) {
    return names.get(row);
  }

  /** Whether a frame of this time may list threads that have since been folded into sums. */
  boolean hasFolded(long uptime) {
    return uptime <= foldedAt;
  }

  /**
   * The row of a sampled thread, or -1. Threads mostly keep their order, so a guess is tried first.
   */
  int find(Table<Column> sampled, int index, int guess) {
    long tid = sampled.get(index, Column.TID);
    long start = sampled.get(index, Column.START);
    return guess < table.size()
            && table.get(guess, Column.TID) == tid
            && table.get(guess, Column.START) == start
        ? guess
        : rows.getOrDefault(Roster.key(start, tid), -1);
  }

  int add(long tid, long start, int process) {
    int row = table.addRow();
    rows.put(Roster.key(start, tid), row);
    names.add(null);
    masks.add(null);
    table.set(row, Column.TID, tid);
    table.set(row, Column.START, start);
    table.set(row, Column.END, start);
    table.set(row, Column.PROCESS, process);
    table.set(row, Column.WAIT, ThreadRows.UNKNOWN);
    table.set(row, Column.MIGRATIONS, ThreadRows.UNKNOWN);
    table.set(row, Column.LAST_PU, ThreadRows.UNKNOWN);
    return row;
  }

  /** Takes the name, mask and PU of a sample, where it has them. */
  void describe(int row, @Nullable String name, @Nullable PuSet mask, long lastPu) {
    if (name != null && !name.equals(names.get(row))) {
      names.set(row, name);
      table.set(
          row,
          Column.NAME,
          row > 0 && name.equals(names.get(row - 1))
              ? table.get(row - 1, Column.NAME)
              : Usage.kinOf(name));
    }
    if (mask != null && !mask.equals(masks.get(row))) {
      masks.set(row, mask);
    }
    if (lastPu >= 0) {
      table.set(row, Column.LAST_PU, lastPu);
    }
  }

  /** The rows of the threads that lived at or after the given time. */
  int[] livingFrom(long time) {
    var living = new IntArrayList(table.size());
    for (int row = 0; row < table.size(); row++) {
      if (table.get(row, Column.END) >= time) {
        living.add(row);
      }
    }
    return living.toArray();
  }

  /** Who the given threads are, and how long they lived from the given time on. No counters. */
  Usage lives(int[] chosen, long from) {
    var usage = new Usage(chosen.length);
    for (int i = 0; i < chosen.length; i++) {
      int row = chosen[i];
      long start = Math.max(from, table.get(row, Column.START));
      usage.process[i] = table.getInt(row, Column.PROCESS);
      usage.tid[i] = table.getInt(row, Column.TID);
      usage.kin[i] = table.getInt(row, Column.NAME);
      usage.pu[i] = table.getInt(row, Column.LAST_PU);
      usage.mask[i] = masks.get(row);
      usage.start[i] = (start - from) / 1000.0;
      usage.life[i] = (table.get(row, Column.END) - start) / 1000.0;
      usage.wait[i] = table.get(row, Column.WAIT) < 0 ? Double.NaN : 0;
      usage.migrations[i] = table.get(row, Column.MIGRATIONS) < 0 ? Double.NaN : 0;
    }
    return usage;
  }

  /** The given threads' whole lives, with start times counted from the given one. */
  Usage totals(int[] chosen, long origin) {
    Usage usage = lives(chosen, 0);
    for (int i = 0; i < chosen.length; i++) {
      int row = chosen[i];
      usage.start[i] = (table.get(row, Column.START) - origin) / 1000.0;
      usage.cpu[i] = table.get(row, Column.CPU) / 1e6;
      usage.wait[i] += table.get(row, Column.WAIT) / 1e6;
      usage.migrations[i] += (double) table.get(row, Column.MIGRATIONS);
      usage.samePu[i] = Math.min(usage.life[i], table.get(row, Column.LONGEST_STAY) / 1000.0);
    }
    return usage;
  }

  /** The lighter half of the threads that ended before the given time, if there are too many. */
  int[] surplus(long endedBefore) {
    if (table.size() <= MOST_ENDED || table.size() - livingFrom(endedBefore).length <= MOST_ENDED) {
      return new int[0];
    }
    return IntStream.range(0, table.size())
        .filter(row -> table.get(row, Column.END) < endedBefore)
        .boxed()
        .sorted(Comparator.comparingLong(row -> -table.get(row, Column.CPU)))
        .skip(MOST_ENDED / 2)
        .mapToInt(Integer::intValue)
        .sorted()
        .toArray();
  }

  /**
   * A ledger that has the dropped threads only as the given sums.
   *
   * @param moved receives each row's new index, or -1
   */
  Ledger without(int[] dropped, Measures sums, long uptime, int[] moved) {
    var kept = new Ledger();
    kept.copyRows(this, dropped, moved);
    int goneProcesses = roster.members().size() - kept.roster.members().size();
    kept.folded = Sums.of(List.of(folded, sums.toBuilder().setProcesses(goneProcesses).build()));
    kept.foldedAt = uptime;
    return kept;
  }

  /** Adds the threads of another stint of the same boot. */
  void absorb(Ledger other) {
    copyRows(other, new int[0], new int[other.table.size()]);
    folded = Sums.of(List.of(folded, other.folded));
  }

  private void copyRows(Ledger source, int[] dropped, int[] moved) {
    for (int row = 0; row < source.table.size(); row++) {
      moved[row] = -1;
      if (Arrays.binarySearch(dropped, row) < 0) {
        int process = source.table.getInt(row, Column.PROCESS);
        moved[row] =
            copy(
                source.table,
                row,
                roster.enter(
                    source.roster.sample(process),
                    source.roster.members().get(process).environment(),
                    false),
                source.names.get(row),
                source.masks.get(row));
      }
    }
    placed.addAll(source.placed, moved);
    guessed.addAll(source.guessed, moved);
  }

  LedgerState save() {
    var state = LedgerState.newBuilder().setFolded(folded).setFoldedAt(foldedAt);
    roster.save(state);
    var threads = new ThreadRows(table.size());
    for (int row = 0; row < table.size(); row++) {
      threads.add(names.get(row), masks.get(row), table.getInt(row, Column.LAST_PU));
      for (Column column : KEPT) {
        threads.table().set(row, column, table.get(row, column));
      }
    }
    return state
        .setPlaced(placed.save())
        .setGuessed(guessed.save())
        .setThreads(threads.encode())
        .build();
  }

  static Ledger restore(LedgerState state) {
    var ledger = new Ledger();
    for (ProcessSample process : state.getProcessesList()) {
      ledger.roster.enter(
          process, state.getEnvironments(process.getEnvironment()).getVariablesMap(), false);
    }
    ThreadRows threads = ThreadRows.decode(state.getThreads());
    for (int row = 0; row < threads.size(); row++) {
      ledger.copy(
          threads.table(),
          row,
          threads.table().getInt(row, Column.PROCESS),
          threads.name(row),
          threads.mask(row));
    }
    ledger.placed.restore(state.getPlaced());
    ledger.guessed.restore(state.getGuessed());
    ledger.folded = state.getFolded();
    ledger.foldedAt = state.getFoldedAt();
    return ledger;
  }

  private int copy(
      Table<Column> source, int from, int process, @Nullable String name, @Nullable PuSet mask) {
    int row = add(source.get(from, Column.TID), source.get(from, Column.START), process);
    for (Column column : KEPT) {
      table.set(row, column, source.get(from, column));
    }
    table.set(row, Column.PROCESS, process);
    describe(row, name, mask, source.get(from, Column.LAST_PU));
    return row;
  }
}
