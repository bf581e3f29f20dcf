package io.pinwatch.collector.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads one of this package's tables, whose columns are parted by two or more spaces. */
final class DataFile {
  private static final Pattern GAP = Pattern.compile(" {2,}");

  private DataFile() {}

  static List<String[]> rows(String name) {
    try (InputStream in = Objects.requireNonNull(DataFile.class.getResourceAsStream(name))) {
      var rows = new ArrayList<String[]>();
      for (String line : new String(in.readAllBytes(), UTF_8).split("\n", -1)) {
        if (!line.isEmpty() && !line.startsWith("#")) {
          rows.add(GAP.split(line, -1));
        }
      }
      return rows;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static <E extends Enum<E>> E constant(Class<E> type, String cell) {
    return Enum.valueOf(type, cell.toUpperCase(Locale.ROOT));
  }
}
