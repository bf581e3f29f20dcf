package io.pinwatch.report.read.maqao;

import io.pinwatch.report.read.input.ReadBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sorts one file's lines and rows into tables. Text, Markdown, CSV and HTML all end up here. */
final class Page {
  private static final Pattern TITLE =
      Pattern.compile("(?i)OV -(.{0,300}?)(?:- (?:Topology|OMP Regions)\\b.{0,40})?");
  private static final Pattern RUN_HEADING =
      Pattern.compile("(?i)\\W{0,8}Scalability - (.{1,300})");

  private final String file;
  private final ReadBudget budget;
  private final List<MaqaoTable> tables = new ArrayList<>();
  private @Nullable String title;
  private @Nullable MaqaoTable open;

  private @Nullable String runName;
  private HeaderFields settings = new HeaderFields();
  private List<Row> loose = new ArrayList<>();

  Page(String file, ReadBudget budget) {
    this.file = file;
    this.budget = budget;
  }

  ReadBudget budget() {
    return budget;
  }

  List<MaqaoTable> tables() {
    return tables;
  }

  /** The report's name, where the page's title has one. */
  @Nullable String title() {
    return title;
  }

  /** Takes a title, a run's heading or settings, and says whether the line was one of those. */
  boolean describe(String line) {
    Matcher match = TITLE.matcher(line);
    if (match.matches()) {
      title = match.group(1).isBlank() ? title : match.group(1).strip();
    } else if (match.usePattern(RUN_HEADING).matches()) {
      nameRun(match.group(1));
    } else {
      return settings.take(line);
    }
    return true;
  }

  void nameRun(String name) {
    runName = name.strip();
  }

  void add(Row row) {
    if (row.filledCells() == 0) {
      return;
    }
    budget.takeRows(file, 1);
    TableKind layout = TableKind.headedBy(row.cells());
    if (layout != null) {
      start(layout, row);
    } else if (row.filledCells() == 1 && row.firstFilledCell().equalsIgnoreCase("ID")) {
      endTable(); // The list of processes above the regions begins.
    } else if (open == null || RegionTable.isUpperHeader(row) || isProse(row, open)) {
      loose.add(row);
    } else {
      open.add(row);
    }
  }

  void endTable() {
    open = null;
  }

  private void start(TableKind layout, Row header) {
    open =
        new MaqaoTable(
            file,
            layout,
            new MaqaoTable.Preamble(runName, settings.configuration(), loose),
            header);
    tables.add(open);
    runName = null;
    settings = new HeaderFields();
    loose = new ArrayList<>();
  }

  /** Menus and captions come along with a copy. A row that was cut short must not pass for one. */
  private static boolean isProse(Row row, MaqaoTable table) {
    if (row.filledCells() > 1) {
      return false;
    }
    String text = row.firstFilledCell();
    if (text.equals("```")) {
      return true;
    }
    return switch (table.layout) {
      case TOPOLOGY -> Label.parse(text) instanceof Label.Other && !text.startsWith("○");
      case CENTERED -> Label.parse(text) instanceof Label.Other other && other.text().contains(" ");
      case REGIONS -> !text.contains(":0");
      case CATEGORIES, SAMPLES -> false;
    };
  }
}
