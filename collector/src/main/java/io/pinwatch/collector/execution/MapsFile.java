package io.pinwatch.collector.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.trace.CodeMapping;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the code mappings in a process's {@code maps}. That takes its memory lock, and can hang.
 */
final class MapsFile {
  private static final int MOST_LINES = 262_144;
  private static final Pattern CODE =
      Pattern.compile(
          "(\\p{XDigit}{1,15})-(\\p{XDigit}{1,15}) ..x. (\\p{XDigit}{1,15}) \\S+ (\\d{1,20}) *(.*)");

  private MapsFile() {}

  /** None if the process has ended, or may not be read. */
  static List<CodeMapping> read(Path maps) {
    try (var text = new FileReader(maps.toFile(), UTF_8)) {
      return parse(text);
    } catch (IOException | NumberFormatException _) {
      return List.of();
    }
  }

  private static List<CodeMapping> parse(Reader text) throws IOException {
    var mappings = new ArrayList<CodeMapping>();
    var lines = new BufferedReader(text);
    Matcher code = CODE.matcher("");
    for (int count = 0;
        count < MOST_LINES && mappings.size() < AddressSpace.MOST_MAPPINGS;
        count++) {
      String line = lines.readLine();
      if (line == null) {
        break;
      }
      if (code.reset(line).matches()) {
        mappings.add(
            new CodeMapping(
                Long.parseLong(code.group(1), 16),
                Long.parseLong(code.group(2), 16),
                Long.parseLong(code.group(3), 16),
                Long.parseUnsignedLong(code.group(4)),
                code.group(5)));
      }
    }
    return mappings;
  }
}
