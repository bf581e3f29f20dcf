package io.pinwatch.report.read.maqao;

import java.util.List;

/** A table's row, whatever kind of file it came from. Its cells are trimmed. */
record Row(long line, List<String> cells) {
  /** The empty string for a column that the row or the table lacks. */
  String cell(int column) {
    return column >= 0 && column < cells.size() ? cells.get(column) : "";
  }

  int filledCells() {
    int count = 0;
    for (String cell : cells) {
      count += cell.isEmpty() ? 0 : 1;
    }
    return count;
  }

  String firstFilledCell() {
    return cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
  }
}
