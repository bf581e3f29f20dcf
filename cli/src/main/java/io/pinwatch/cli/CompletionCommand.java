package io.pinwatch.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints completion for bash and zsh: source <(pinwatch completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("pinwatch", Pinwatch.with(Pinwatch.COMMANDS)));
  }
}
