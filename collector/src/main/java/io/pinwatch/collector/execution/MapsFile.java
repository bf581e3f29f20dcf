package io.pinwatch.collector.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.trace.CodeMapping;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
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

  /** Hands on nothing if the process has ended, or may not be read. */
  static void read(Path maps, Consumer<CodeMapping> mappings) {
    try (var lines = new BufferedReader(new FileReader(maps.toFile(), UTF_8))) {
      Matcher code = CODE.matcher("");
      int count = 0;
      for (String line = lines.readLine();
          line != null && count++ < MOST_LINES;
          line = lines.readLine()) {
        if (code.reset(line).matches()) {
          mappings.accept(
              new CodeMapping(
                  Long.parseLong(code.group(1), 16),
                  Long.parseLong(code.group(2), 16),
                  Long.parseLong(code.group(3), 16),
                  Long.parseUnsignedLong(code.group(4)),
                  code.group(5)));
        }
      }
    } catch (IOException | NumberFormatException _) {
      // The caller sees that nothing came.
    }
  }
}
