package io.pinwatch.cli;

import io.pinwatch.report.ReportException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code pinwatch} command. */
@Command(
    name = "pinwatch",
    description =
        "Shows where threads run, when that wastes the machine, and what to type to fix it.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {UpCommand.class, ReportCommand.class, SendCommand.class})
public final class Pinwatch {
  private Pinwatch() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Pinwatch())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Pinwatch::explain)
            .execute(args));
  }

  private static int explain(Exception failure, CommandLine command, CommandLine.ParseResult unused)
      throws Exception {
    if (!(failure instanceof Refusal || failure instanceof ReportException)) {
      throw failure;
    }
    command.getErr().println("pinwatch: " + failure.getMessage());
    return CommandLine.ExitCode.USAGE;
  }
}
