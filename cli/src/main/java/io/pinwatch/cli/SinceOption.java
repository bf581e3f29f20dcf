package io.pinwatch.cli;

import picocli.CommandLine.Option;

/** How far back a command looks. The server reads the value, and says what is wrong with it. */
final class SinceOption {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Such as 12h, 2w or 2026-01-31. The default is 7d.")
  String value = "7d";
}
