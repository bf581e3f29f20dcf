package io.pinwatch.report.read.maqao;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads one table's numbers as MAQAO and spreadsheets write them: {@code 94.8 E-6}, {@code 8,55},
 * {@code 1,204.50}, {@code 27.21%}. Whether {@code 1,204} has decimals, the table's other numbers
 * tell.
 */
final class Numbers {
  private static final Set<String> UNKNOWN =
      Set.of("", "-", "na", "n/a", "nan", "-nan", "inf", "-inf");
  private static final Pattern DECORATION = Pattern.compile("[\\h']|[%s]$");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,30}([.,]\\d{0,30})?|[.,]\\d{1,30})([eE][-+]?\\d{1,2})?");
  private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern GROUPED =
      Pattern.compile("[1-9]\\d{0,2}([.,])\\d{3}(\\1\\d{3}){0,5}((?!\\1)[.,]\\d+)?");

  /** The table's decimal mark, or 0 if no number shows it beyond doubt. */
  private final char mark;

  Numbers(List<Row> rows) {
    mark = decimalMark(rows);
  }

  /**
   * NaN stands for an unknown value.
   *
   * @throws NumberFormatException if the cell holds something else than a number
   */
  double parse(String cell) {
    if (mark != ',' && isPlain(cell)) {
      return Double.parseDouble(cell);
    }
    String text = DECORATION.matcher(cell).replaceAll("");
    if (UNKNOWN.contains(text.toLowerCase(Locale.ROOT))) {
      return Double.NaN;
    }
    var grouped = GROUPED.matcher(text);
    if (grouped.matches()
        && (!AMBIGUOUS.matcher(text).matches() || (mark != 0 && text.indexOf(mark) < 0))) {
      text = text.replace(grouped.group(1), "");
    }
    if (!NUMBER.matcher(text).matches()) {
      throw new NumberFormatException();
    }
    return Double.parseDouble(text.replace(',', '.'));
  }

  /**
   * A printed percentage as a ratio: 0.2721 for 27.21, where a division gives 0.27210000000000006.
   */
  static double ratio(double percent) {
    return Math.rint(percent * 1e8) / 1e10;
  }

  private static boolean isPlain(String cell) {
    for (int at = 0; at < cell.length(); at++) {
      char c = cell.charAt(at);
      if (c != '.' && (c < '0' || c > '9')) {
        return false;
      }
    }
    return !cell.isEmpty() && cell.length() <= 30;
  }

  private static char decimalMark(List<Row> rows) {
    for (Row row : rows) {
      for (String cell : row.cells()) {
        int at = Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
        if (at >= 0) {
          String text = DECORATION.matcher(cell).replaceAll("");
          var grouped = GROUPED.matcher(text);
          if (grouped.matches() ? grouped.group(3) != null : NUMBER.matcher(text).matches()) {
            return cell.charAt(at);
          }
        }
      }
    }
    return 0;
  }
}
