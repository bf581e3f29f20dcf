package io.pinwatch.report.read.maqao;

import io.pinwatch.report.read.maqao.ThreadDraft.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code lprof_categorization.csv}: the topology table unrounded, and the time in OpenMP and MPI.
 */
final class CategoryTable {
  private static final String SUM = "_ALL";

  private final MaqaoTable table;
  private final int node;
  private final int process;
  private final int thread;
  private final Map<String, Integer> columns = new HashMap<>();
  private final Map<List<String>, Row> processRows = new HashMap<>();

  private CategoryTable(MaqaoTable table) {
    this.table = table;
    node = table.column("node");
    process = table.column("process");
    thread = table.column("thread");
  }

  static RunDraft read(MaqaoTable table) {
    return new CategoryTable(table).read();
  }

  private RunDraft read() {
    table.rows.forEach(table::requireWhole);
    // With several hardware events, each repeats the same threads.
    int metric = table.column("metric");
    String first = table.rows.getFirst().cell(metric);
    List<Row> rows = table.rows.stream().filter(row -> row.cell(metric).equals(first)).toList();
    for (Row row : rows) {
      if (isSum(row, thread)) {
        processRows.put(processKey(row), row);
      }
    }
    var run = new RunDraft(RunDraft.Source.CATEGORIES, table);
    int events = table.column("eventcount", "nbcycleevents");
    double eventsOfThreads = 0;
    for (Row row : rows) {
      if (!isSum(row, thread)) {
        readThread(
            row,
            run.node(row.cell(node)).thread(table.whole(row, process), table.whole(row, thread)));
        eventsOfThreads += table.number(row, events);
      }
    }
    for (Row row : rows) {
      if (run.nodes().isEmpty()
          || (isSum(row, node) && eventsOfThreads < 0.99 * table.number(row, events))) {
        throw table.refusal(
            row, "the threads' rows do not add up to this sum: the file is truncated");
      }
    }
    return run;
  }

  private void readThread(Row row, ThreadDraft draft) {
    if (draft.get(Value.CPU) != null) {
      throw table.refusal(row, "thread " + draft.tid + " is listed twice");
    }
    double cpu = table.required(row, column("times"));
    double elapsed = number(row, "elapsedtime");
    draft.set(Value.CPU, cpu);
    draft.set(Value.ELAPSED, elapsed);
    draft.set(Value.ACTIVE_RATIO, cpu / elapsed);
    draft.set(Value.MAX_SAME_PU, number(row, "maxtimeoncpus"));
    draft.set(Value.OPENMP, cpu * part(row, "omp", "omp%"));
    draft.set(Value.MPI, cpu * part(row, "mpi", "mpi%"));
    Row owner = processRows.get(processKey(row));
    if (owner != null) {
      draft.set(Value.START, secondsBetween(owner, row, "starttimes", "starttimeus"));
      draft.set(Value.END, secondsBetween(row, owner, "stoptimes", "stoptimeus"));
    }
  }

  /** Up to version 2.21 a category is a percentage, and later a part of {@code #total}. */
  private double part(Row row, String absolute, String percentage) {
    return column(percentage) >= 0
        ? number(row, percentage) / 100
        : number(row, absolute) / number(row, "total");
  }

  private double secondsBetween(Row earlier, Row later, String seconds, String micros) {
    double whole = number(later, seconds) - number(earlier, seconds);
    return Math.max(0, (whole * 1e6 + number(later, micros) - number(earlier, micros)) / 1e6);
  }

  private double number(Row row, String key) {
    return table.number(row, column(key));
  }

  private int column(String key) {
    return columns.computeIfAbsent(key, table::column);
  }

  private List<String> processKey(Row row) {
    return List.of(row.cell(node), row.cell(process));
  }

  private static boolean isSum(Row row, int column) {
    return row.cell(column).equalsIgnoreCase(SUM);
  }
}
