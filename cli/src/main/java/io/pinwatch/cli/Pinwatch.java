package io.pinwatch.cli;

import io.pinwatch.collector.local.CannotStartException;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.ReportException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code pinwatch} command. */
@Command(
    name = "pinwatch",
    description =
        "Shows where threads run, when that wastes the machine, and what to type to fix it.",
    descriptionHeading = "%n",
    parameterListHeading = "%nArguments:%n",
    optionListHeading = "%nOptions:%n",
    commandListHeading = "%nCommands:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch run -- ./solver      Run a program, and get its report",
      "  pinwatch watch --pid 12345    Look at a program that is already running",
      "  pinwatch up --demo            Try the whole system, with example jobs",
      "  pinwatch run --help           See the options and examples of a command"
    },
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    scope = ScopeType.INHERIT)
public final class Pinwatch {
  static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          ScaleCommand.class,
          WatchCommand.class,
          UpCommand.class,
          CollectCommand.class,
          ReportCommand.class,
          SendCommand.class,
          JobCommand.class,
          JobsCommand.class,
          WasteCommand.class,
          DigestCommand.class,
          LoginCommand.class,
          LogoutCommand.class,
          TopologyCommand.class,
          CompletionCommand.class);

  private Pinwatch() {}

  public static void main(String[] args) {
    System.exit(parserFor(args).execute(args));
  }

  static CommandLine parserFor(String... args) {
    // Each command's model takes milliseconds to build, which `run` adds to its command.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                command ->
                    args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    CommandLine pinwatch = with(named.isEmpty() ? COMMANDS : named);
    pinwatch
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(new UsageErrors())
        .setExecutionExceptionHandler(Pinwatch::explain);
    // From its first word on, a command's options are its own.
    pinwatch.getSubcommands().values().stream()
        .filter(
            command ->
                command.getCommandSpec().usageMessage().showEndOfOptionsDelimiterInUsageHelp())
        .forEach(command -> command.setStopAtPositional(true));
    return pinwatch;
  }

  static CommandLine with(List<Class<?>> commands) {
    var pinwatch = new CommandLine(new Pinwatch());
    commands.forEach(pinwatch::addSubcommand);
    return pinwatch;
  }

  static Thresholds thresholds() {
    return UsageException.unless(() -> Thresholds.from(System::getenv));
  }

  private static int explain(Exception failure, CommandLine command, CommandLine.ParseResult unused)
      throws Exception {
    if (failure instanceof ServerException) {
      command.getErr().println("pinwatch: " + failure.getMessage());
      return CommandLine.ExitCode.SOFTWARE;
    }
    if (!(failure instanceof UsageException
        || failure instanceof ReportException
        || failure instanceof CannotStartException)) {
      throw failure;
    }
    command.getErr().println("pinwatch: " + failure.getMessage());
    return failure instanceof CannotStartException cannot
        ? cannot.status()
        : CommandLine.ExitCode.USAGE;
  }
}
