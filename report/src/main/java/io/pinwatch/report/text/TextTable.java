package io.pinwatch.report.text;

import io.pinwatch.report.Formats;
import io.pinwatch.report.text.Lines.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Aligned columns. Those with no value are left out, and so are those that do not fit. */
final class TextTable<T> {
  private static final int WIDEST_CELL = 40;
  private static final int GAP = 2;

  private record Cells(List<String> texts, int width, boolean left) {}

  private final List<T> rows;
  private final List<Cells> columns = new ArrayList<>();

  TextTable(List<T> rows) {
    this.rows = rows;
  }

  void words(String title, Function<T, String> cell) {
    add(title, cell, true);
  }

  void numbers(String title, Function<T, String> cell) {
    add(title, cell, false);
  }

  private void add(String title, Function<T, String> cell, boolean left) {
    var texts = new ArrayList<String>();
    texts.add(Lines.clip(Formats.visible(title), WIDEST_CELL));
    int width = 0;
    for (T row : rows) {
      texts.add(Lines.clip(Formats.visible(cell.apply(row)), WIDEST_CELL));
      width = Math.max(width, texts.getLast().length());
    }
    if (width > 0 || columns.isEmpty()) {
      columns.add(new Cells(texts, Math.max(width, texts.getFirst().length()), left));
    }
  }

  /** Prints the columns that fit; those added first matter most. */
  void print(Lines out) {
    printFrom(1, out);
  }

  /** Prints the first column, and those from the given one on. True if some did not fit. */
  boolean printFromColumn(int first, Lines out) {
    return printFrom(Math.max(1, Math.min(first, columns.size() - 1)), out) < columns.size();
  }

  /** Prints every column, in as many blocks as that takes, each with the first column. */
  void printInBlocks(Lines out) {
    int next = printFrom(1, out);
    while (next < columns.size()) {
      out.gap();
      next = printFrom(next, out);
    }
  }

  private int printFrom(int first, Lines out) {
    var shown = new ArrayList<>(List.of(columns.getFirst()));
    int width = columns.getFirst().width();
    int next = first;
    for (; next < columns.size(); next++) {
      width += GAP + columns.get(next).width();
      if (width > out.width() && next > first) {
        break;
      }
      shown.add(columns.get(next));
    }
    for (int row = 0; row <= rows.size(); row++) {
      var line = new StringBuilder();
      for (Cells column : shown) {
        String text = column.texts().get(row);
        int padding = column.width() - text.length();
        line.repeat(' ', column.left() ? 0 : padding).append(text);
        line.repeat(' ', (column.left() ? padding : 0) + GAP);
      }
      out.add(row == 0 ? Style.FAINT : Style.PLAIN, line.toString());
    }
    return next;
  }
}
