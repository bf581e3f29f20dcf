package io.pinwatch.report.csv;

import io.pinwatch.report.Formats;
import java.io.IOException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes cells that may hold users' text. */
final class CsvCells {
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();

  private CsvCells() {}

  static CSVPrinter printerTo(Appendable out) throws IOException {
    return new CSVPrinter(out, FORMAT);
  }

  static void print(CSVPrinter csv, @Nullable Object... cells) throws IOException {
    for (Object cell : cells) {
      csv.print(cell instanceof String text ? inert(text) : cell);
    }
  }

  /** A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
  private static String inert(String text) {
    String shown = Formats.visible(text);
    String start = shown.stripLeading();
    return !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0 ? "'" + shown : shown;
  }
}
