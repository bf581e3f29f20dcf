package io.pinwatch.cli;

import io.pinwatch.report.read.input.Input;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The files that {@code report} and {@code send} read. */
final class ReportPaths {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "A saved run, a MAQAO page or table, or a MAQAO result directory. Give - to read standard input.")
  private List<Path> paths = List.of();

  List<Path> get() {
    if (Collections.frequency(paths, Input.STANDARD_INPUT) > 1) {
      throw new UsageException("standard input (-) can be read only once");
    }
    return paths;
  }
}
