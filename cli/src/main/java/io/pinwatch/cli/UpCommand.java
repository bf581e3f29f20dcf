package io.pinwatch.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Lists {@code up} in the help. The launcher runs it, in a larger JVM, where it is installed. */
@Command(
    name = "up",
    description = {"Runs the whole system on this machine."},
    footerHeading = "%nExamples:%n",
    footer = {"  pinwatch up --demo", "  pinwatch up --port 9090"})
final class UpCommand implements Runnable {
  // Named here only for the shell's completion.
  @Option(names = {"--demo", "--port", "--data", "--pid", "--alertmanager"})
  boolean[] options = {};

  @Unmatched List<String> arguments = new ArrayList<>();

  @Override
  public void run() {
    throw new UsageException("up needs the services, which this installation lacks");
  }
}
