package io.pinwatch.report.read.maqao;

import io.pinwatch.report.ReportException;
import io.pinwatch.run.Configuration;
import io.pinwatch.topology.PuSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table as a file holds it, with access to its cells by column name that explains any fault. */
final class MaqaoTable {
  static final String INCOMPLETE =
      "the file is truncated, or rows were collapsed when it was copied";

  /**
   * What stands above a table.
   *
   * @param rows lines and rows that belong to no table, such as the upper row of a double header
   */
  record Preamble(@Nullable String runName, Configuration configuration, List<Row> rows) {}

  final String file;
  final TableKind layout;
  final Preamble preamble;
  final Row header;
  final List<Row> rows = new ArrayList<>();

  private final List<String> keys;
  private final Set<String> asked = new HashSet<>();
  private final int width;
  private @Nullable Numbers numbers;

  MaqaoTable(String file, TableKind layout, Preamble preamble, Row header) {
    this.file = file;
    this.layout = layout;
    this.preamble = preamble;
    this.header = header;
    keys = header.cells().stream().map(TableKind::key).toList();
    int end = keys.size();
    while (header.cell(end - 1).isEmpty()) {
      end--;
    }
    width = end;
  }

  void add(Row row) {
    for (int column = width; column < row.cells().size(); column++) {
      if (!row.cell(column).isEmpty()) {
        throw refusal(
            row,
            "this row has more cells than the header's "
                + width
                + "; if it has decimal commas, save the file with tabs or semicolons between cells");
      }
    }
    rows.add(row);
  }

  /** The column with one of these keys, or -1. */
  int column(String... names) {
    for (String name : names) {
      asked.add(name);
      int column = keys.indexOf(name);
      if (column != keys.lastIndexOf(name)) {
        throw refusal(header, "two columns are named " + quoted(header.cell(column)));
      }
      if (column >= 0) {
        return column;
      }
    }
    return -1;
  }

  void requireWhole(Row row) {
    if (row.cells().size() < width) {
      throw refusal(
          row,
          "this row ends before "
              + quoted(header.cell(row.cells().size()))
              + ": the file is truncated, or cells are missing");
    }
  }

  /** A later version may rename a column, and its figures must not just vanish. */
  static List<String> noteUnread(List<String> titles, Set<String> knownKeys) {
    List<String> unread =
        titles.stream()
            .filter(title -> !title.isEmpty() && !knownKeys.contains(TableKind.key(title)))
            .limit(10)
            .map(MaqaoTable::quoted)
            .toList();
    return unread.isEmpty()
        ? List.of()
        : List.of("These columns of the report were not read: " + String.join(", ", unread) + ".");
  }

  /** The same for the columns that nobody has asked for. */
  List<String> noteUnread() {
    return noteUnread(header.cells(), asked);
  }

  /** A number that may be negative; NaN if it is unknown. */
  double signed(Row row, int column) {
    if (numbers == null) {
      numbers = new Numbers(rows);
    }
    try {
      return row.cell(column).isEmpty() ? Double.NaN : numbers.parse(row.cell(column));
    } catch (NumberFormatException e) {
      throw badCell(row, column, "is not a number");
    }
  }

  /** NaN if it is unknown. */
  double number(Row row, int column) {
    double value = signed(row, column);
    if (value < 0) {
      throw badCell(row, column, "is negative");
    }
    return value;
  }

  double required(Row row, int column) {
    double value = number(row, column);
    if (Double.isNaN(value)) {
      throw refusal(row, "this row has no " + quoted(header.cell(column)));
    }
    return value;
  }

  int whole(Row row, int column) {
    double value = required(row, column);
    if (value != (int) value) {
      throw badCell(row, column, "is not a whole number");
    }
    return (int) value;
  }

  int pu(Row row, int pu) {
    if (pu >= PuSet.MAX_PUS) {
      throw refusal(row, "PU " + pu + " is beyond the limit of " + PuSet.MAX_PUS + " PUs a node");
    }
    return pu;
  }

  ReportException refusal(Row row, String reason) {
    return new ReportException(file, row.line(), reason);
  }

  private ReportException badCell(Row row, int column, String fault) {
    return refusal(
        row, quoted(row.cell(column)) + " under " + quoted(header.cell(column)) + " " + fault);
  }

  static String quoted(String text) {
    return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
  }
}
