package io.pinwatch.report.read.maqao;

import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.run.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The OpenMP regions. With several runs the header has two rows: the measures above, and below each
 * of them all the runs' names. Overheads and speedups are kept as printed, since the times beside
 * them are rounded too much to give them again.
 */
final class RegionTable {
  private static final String THREADS = "requestedparallelism";
  private static final String WALL = "walltimesums";
  private static final String INSTANCES = "nbinstances";
  private static final String SYNC = "anysyncaverageperthreadtimes";
  private static final String WAIT = "anywaitaverageperthreadtimes";
  private static final String OVERHEAD = "parallelismoverhead%";
  private static final String LOCAL = "localspeedupifperfectlybalanced";
  private static final String GLOBAL = "globalspeedupifperfectlybalanced";
  private static final Set<String> MEASURES =
      Set.of(THREADS, WALL, INSTANCES, SYNC, WAIT, OVERHEAD, LOCAL, GLOBAL);
  private static final Set<String> DESCRIPTORS =
      Set.of(
          "",
          "startaddr",
          "functionname",
          "sourcelocation",
          "level",
          "ancestorthreadnum",
          "invoker",
          "parallelorteams");

  private final MaqaoTable table;

  /** For one run, the column of each measure's key. */
  private final Map<String, Integer> columns;

  private RegionTable(MaqaoTable table, Map<String, Integer> columns) {
    this.table = table;
    this.columns = columns;
  }

  static boolean isUpperHeader(Row row) {
    for (String cell : row.cells()) {
      if (cell.regionMatches(true, 0, "walltime", 0, 8) && TableKind.key(cell).equals(WALL)) {
        return true;
      }
    }
    return false;
  }

  static List<RunDraft> read(MaqaoTable table, ReadBudget budget) {
    List<Integer> numeric =
        IntStream.range(0, table.header.cells().size())
            .filter(column -> !DESCRIPTORS.contains(TableKind.key(table.header.cell(column))))
            .boxed()
            .toList();
    boolean oneHeader = isUpperHeader(table.header);
    List<String> measures =
        oneHeader ? numeric.stream().map(table.header::cell).toList() : measuresAbove(table);
    int count = numeric.size() / measures.size();
    if (count == 0 || numeric.size() % measures.size() != 0) {
      throw mismatch(table);
    }
    ReadBudget.checkRuns(table.file, count);
    // Each row stands for a region of every run.
    budget.takeRows(table.file, (count - 1L) * table.rows.size());
    var runs = new ArrayList<RunDraft>();
    for (int at = 0; at < count; at++) {
      var run = new RunDraft(RunDraft.Source.REGIONS, table);
      run.name = oneHeader ? run.name : table.header.cell(numeric.get(at));
      var columns = new HashMap<String, Integer>();
      for (int measure = 0; measure < measures.size(); measure++) {
        int column = numeric.get(measure * count + at);
        if (!oneHeader && !table.header.cell(column).equals(run.name)) {
          throw mismatch(table);
        }
        columns.put(TableKind.key(measures.get(measure)), column);
      }
      new RegionTable(table, columns).readInto(run);
      run.notes.addAll(MaqaoTable.noteUnread(measures, MEASURES));
      runs.add(run);
    }
    readProcesses(table, runs);
    return runs;
  }

  private static RuntimeException mismatch(MaqaoTable table) {
    return table.refusal(
        table.header,
        "this header does not list the same runs under each measure of the row above it");
  }

  private static List<String> measuresAbove(MaqaoTable table) {
    for (Row row : table.preamble.rows().reversed()) {
      if (isUpperHeader(row)) {
        return row.cells().stream()
            .filter(cell -> !DESCRIPTORS.contains(TableKind.key(cell)))
            .toList();
      }
    }
    throw table.refusal(
        table.header,
        "the header's upper row, with 'walltime sum (s)' and the other measures, is missing");
  }

  /** A tree above the table lists each run, its nodes and their processes. */
  private static void readProcesses(MaqaoTable table, List<RunDraft> runs) {
    var byName = new HashMap<String, RunDraft>();
    runs.forEach(run -> byName.put(Label.withoutMarkers(String.valueOf(run.name)), run));
    RunDraft run = runs.size() == 1 ? runs.getFirst() : null;
    String node = null;
    for (Row row : table.preamble.rows()) {
      switch (Label.parse(row.firstFilledCell())) {
        case Label.Other(String text) when byName.containsKey(text) -> run = byName.get(text);
        case Label.Other(String text) -> node = text;
        case Label.OfNode(String name) -> node = name;
        case Label.OfProcess process -> {
          if (run != null && node != null) {
            run.node(node).process(process.pid(), process.rank());
          }
        }
        default -> {}
      }
    }
  }

  private void readInto(RunDraft run) {
    int function = table.column("functionname");
    int location = table.column("sourcelocation");
    int address = table.column("startaddr");
    int level = table.column("level");
    int ancestor = table.column("ancestorthreadnum");
    int invoker = table.column("invoker");
    int kind = table.column("parallelorteams");
    for (Row row : table.rows) {
      table.requireWhole(row);
      Double overhead = number(row, OVERHEAD);
      var region =
          new Region(
              row.cell(row.cell(function).isEmpty() ? address : function),
              text(row, location),
              rounded(number(row, THREADS)),
              number(row, INSTANCES),
              text(row, address),
              rounded(known(table.signed(row, level))),
              rounded(known(table.signed(row, ancestor))),
              text(row, invoker),
              text(row, kind),
              number(row, WALL),
              number(row, SYNC),
              number(row, WAIT),
              overhead == null ? null : Numbers.ratio(overhead),
              number(row, LOCAL),
              number(row, GLOBAL),
              null);
      // A region that a run never entered has empty cells there.
      if (columns.values().stream().anyMatch(column -> !Double.isNaN(table.signed(row, column)))) {
        run.regions.add(region);
      }
    }
  }

  private @Nullable Double number(Row row, String measure) {
    return known(table.number(row, columns.getOrDefault(measure, -1)));
  }

  private static @Nullable Double known(double value) {
    return Double.isNaN(value) ? null : value;
  }

  private static @Nullable Integer rounded(@Nullable Double value) {
    return value == null ? null : (int) Math.rint(value);
  }

  private static @Nullable String text(Row row, int column) {
    return row.cell(column).isEmpty() ? null : row.cell(column);
  }
}
