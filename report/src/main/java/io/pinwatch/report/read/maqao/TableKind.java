package io.pinwatch.report.read.maqao;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables that can be read, each known by columns that its header must have. */
enum TableKind {
  TOPOLOGY("id", "times"),
  /** PU-centered or thread-centered: only the rows tell which. */
  CENTERED("id", "%time"),
  REGIONS("functionname", "sourcelocation"),
  CATEGORIES("node", "process", "thread", "times"),
  SAMPLES("node", "pid", "tid", "coreid", "samplecount");

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> columns;

  TableKind(String... columns) {
    this.columns = List.of(columns);
  }

  /** The layout that these cells are the header of. */
  static @Nullable TableKind headedBy(List<String> cells) {
    var keys = new ArrayList<String>();
    for (String cell : cells) {
      // Most rows are data: skipping their numbers keeps this cheap.
      if (!cell.isEmpty() && !Character.isDigit(cell.charAt(0))) {
        keys.add(key(cell));
      }
    }
    for (TableKind layout : values()) {
      if (keys.size() > 1 && keys.containsAll(layout.columns)) {
        return layout;
      }
    }
    return null;
  }

  /** A column's name without what varies among versions and editors: case, spaces, punctuation. */
  static String key(String name) {
    var key = new StringBuilder();
    for (int at = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c == '%' || (c < 128 && Character.isLetterOrDigit(c))) {
        key.append(Character.toLowerCase(c));
      }
    }
    return key.toString();
  }
}
