package io.pinwatch.report.read.maqao;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.ReadBudget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Finds the rows of copied text, Markdown and CSV. The first header tells what parts the cells. */
final class TextPage {

  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");
  private static final Pattern MAY_BE_HEADER = Pattern.compile("(?i)time|function|sample");
  private static final Pattern SPACED_HEADER =
      Pattern.compile("(?i)\\h*+(ID\\h++(Observed|%\\(Time)|start addr\\h++function)[^\\t;|,]*+");
  private static final Pattern MARKDOWN_RULE = Pattern.compile("[-:|]++");

  private TextPage() {}

  static Page read(String file, String text, ReadBudget budget) {
    String delimiter = null;
    long number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      number++;

      if (delimiter == null && MAY_BE_HEADER.matcher(line).find()) {
        delimiter = delimiterOfHeader(line);
        if (delimiter == null && SPACED_HEADER.matcher(line).matches()) {
          throw new ReportException(
              file,
              number,
              "spaces stand where the table's tabs were, so its empty cells are lost; copy it again into an editor that keeps tabs");
        }
      }
    }
    var page = new Page(file, budget);
    if (delimiter != null) {
      feed(file, text, delimiter, page);
    }
    return page;
  }

  private static @Nullable String delimiterOfHeader(String line) {
    return DELIMITERS.stream()
        .filter(
            delimiter ->
                TableKind.headedBy(List.of(line.split(Pattern.quote(delimiter), -1))) != null)
        .findFirst()
        .orElse(null);
  }

  private static void feed(String file, String text, String delimiter, Page page) {
    var format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreEmptyLines(false)
            .setTrailingData(true)
            .get();
    long line = 1;
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        add(line, record.values(), delimiter, page);
        line = parser.getCurrentLineNumber() + 1;
      }
    } catch (IOException | UncheckedIOException e) {
      throw new ReportException(file, line, "a quotation mark opens a cell, and none closes it");
    }
  }

  private static void add(long line, String[] values, String delimiter, Page page) {
    boolean markdown = delimiter.equals("|");
    var cells = new ArrayList<String>(values.length);
    for (String value : values) {
      String cell = value.replace('\u00a0', ' ');
      cells.add((markdown ? cell.replace("**", "").replace("`", "") : cell).strip());
    }
    var row = new Row(line, cells);
    if (markdown && MARKDOWN_RULE.matcher(String.join("|", cells)).matches()) {
      return;
    }
    String first = row.firstFilledCell();
    boolean mayDescribe = first.contains(":") || first.contains(" -");
    if (!mayDescribe || !page.describe(prose(values, delimiter))) {
      page.add(row);
    }
  }

  /** A line that is no row, without the empty cells that a spreadsheet puts around it. */
  private static String prose(String[] values, String delimiter) {
    var parts = new ArrayList<>(List.of(values));
    parts.removeIf(String::isBlank);
    return String.join(delimiter.equals("\t") ? " " : delimiter, parts)
        .replace('\u00a0', ' ')
        .strip();
  }
}
