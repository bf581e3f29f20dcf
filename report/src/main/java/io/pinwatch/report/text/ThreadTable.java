package io.pinwatch.report.text;

import io.pinwatch.report.MetricColumn;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.topology.PuSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One row for each thread while they fit. Beyond that, threads with like useful time share a row:
 * within each process, or else across the run. An odd thread thus keeps a row of its own, and so
 * does a main thread while there is room. Helpers always share the last row.
 */
final class ThreadTable {
  /** How far apart a row's threads may be, as a part of the busiest thread's time. */
  private static final double ALIKE = 0.1;

  /** A thread was only passing through a PU that has less than this part of its time. */
  private static final double STRAY = 0.01;

  /** The PUs stand before this column, and so outlast the rest on a narrow screen. */
  private static final String AFTER_PUS = "active_ratio";

  /** Left out where they are all zero, since most programs have only one of them. */
  private static final Set<String> OVERHEADS =
      Set.of("mpi_seconds", "openmp_seconds", "spin_seconds", "gc_seconds");

  private ThreadTable() {}

  static void print(Run run, int mostRows, Lines out) {
    List<ThreadRow> members = ThreadRow.of(run.nodes());
    if (members.isEmpty()) {
      return;
    }
    Map<Boolean, List<ThreadRow>> parts =
        members.stream().collect(Collectors.partitioningBy(ThreadRow.helpersAmong(members)));
    List<ThreadRow> helpers = Objects.requireNonNull(parts.get(true));
    List<List<ThreadRow>> rows =
        rows(Objects.requireNonNull(parts.get(false)), helpers.isEmpty() ? mostRows : mostRows - 1);
    if (!helpers.isEmpty()) {
      rows.add(helpers);
    }
    out.heading(
        rows.size() == members.size() ? "Threads" : "Threads (a row of several shows their means)");
    var table = new TextTable<>(rows);
    table.words(
        "Thread",
        row ->
            helpers.size() > 1 && row.equals(helpers)
                ? row.size() + " helpers"
                : ThreadRow.label(row));
    addColumns(table, run, members, "");
    table.print(out);
  }

  /** A row for each thread given. The measure with the given key stands before the others. */
  static TextTable<List<ThreadRow>> of(Run run, List<ThreadRow> threads, String firstMeasure) {
    var table =
        new TextTable<List<ThreadRow>>(threads.stream().map(thread -> List.of(thread)).toList());
    table.words("Thread", ThreadRow::label);
    addColumns(table, run, ThreadRow.of(run.nodes()), firstMeasure);
    return table;
  }

  private static void addColumns(
      TextTable<List<ThreadRow>> table, Run run, List<ThreadRow> members, String firstMeasure) {
    table.words("Name", row -> common(row, member -> member.thread().name()));
    if (run.nodes().size() > 1) {
      table.words("Node", row -> common(row, member -> member.node().name()));
    }
    if (run.nodes().size() > 1 || run.nodes().getFirst().processes().size() > 1) {
      table.words("Process", row -> common(row, ThreadRow::processLabel));
    }
    var measures = new ArrayList<>(MetricColumn.usefulFirst(MetricColumn.THREADS));
    measures.sort(Comparator.comparing(column -> !column.key().equals(firstMeasure)));
    for (MetricColumn<ThreadRun> column : measures) {
      if (column.key().equals(AFTER_PUS)) {
        table.words("Ran on", ThreadTable::pusUsed);
        table.words("Allowed PUs", row -> common(row, member -> member.thread().allowedPus()));
      }
      if (!OVERHEADS.contains(column.key())
          || members.stream()
              .map(member -> column.value(member.thread()))
              .anyMatch(value -> value != null && value.doubleValue() > 0)) {
        table.numbers(column.title(), row -> column.format(mean(row, column)));
      }
    }
  }

  private static List<List<ThreadRow>> rows(List<ThreadRow> members, int mostRows) {
    var rows = new ArrayList<List<ThreadRow>>();
    if (members.size() <= mostRows) {
      for (ThreadRow member : members) {
        rows.add(List.of(member));
      }
      return rows;
    }
    double busiest = members.stream().mapToDouble(ThreadRow::usefulWork).max().orElse(0);
    for (boolean mainApart : new boolean[] {true, false}) {
      rows.clear();
      for (int start = 0; start < members.size() && rows.size() <= mostRows; ) {
        int end = start + 1;
        while (end < members.size() && members.get(end).sameProcess(members.get(start))) {
          end++;
        }
        if (mainApart && members.get(start).isMain()) {
          rows.add(List.of(members.get(start++)));
        }
        rows.addAll(alike(members.subList(start, end), busiest * ALIKE));
        start = end;
      }
      if (rows.size() <= mostRows) {
        return rows;
      }
    }
    return alike(members, busiest * Math.max(ALIKE, 1.0 / mostRows));
  }

  private static List<List<ThreadRow>> alike(List<ThreadRow> members, double spread) {
    var sorted = new ArrayList<>(members);
    sorted.sort(Comparator.comparingDouble(member -> -member.usefulWork()));
    var rows = new ArrayList<List<ThreadRow>>();
    for (ThreadRow member : sorted) {
      if (rows.isEmpty() || rows.getLast().getFirst().usefulWork() - member.usefulWork() > spread) {
        rows.add(new ArrayList<>());
      }
      rows.getLast().add(member);
    }
    return rows;
  }

  private static String common(
      List<ThreadRow> row, Function<ThreadRow, @Nullable String> property) {
    String first = property.apply(row.getFirst());
    for (ThreadRow member : row) {
      if (!Objects.equals(first, property.apply(member))) {
        return "various";
      }
    }
    return first == null ? "" : Lines.clip(first, 24);
  }

  private static @Nullable Double mean(List<ThreadRow> row, MetricColumn<ThreadRun> column) {
    double sum = 0;
    int count = 0;
    for (ThreadRow member : row) {
      Number value = column.value(member.thread());
      if (value != null) {
        sum += value.doubleValue();
        count++;
      }
    }
    return count == 0 ? null : sum / count;
  }

  private static String pusUsed(List<ThreadRow> row) {
    var used = new BitSet();
    for (ThreadRow member : row) {
      for (PuShare share : member.thread().pus()) {
        if (share.share() >= STRAY) {
          used.set(share.pu());
        }
      }
    }
    String list = PuSet.ofWords(used.toLongArray()).toString();
    return list.length() <= 16 ? list : used.cardinality() + " PUs";
  }
}
