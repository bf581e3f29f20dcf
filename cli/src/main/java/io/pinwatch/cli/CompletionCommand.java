package io.pinwatch.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = {"Prints a script that completes commands in bash and zsh."},
    footerHeading = "%nExample:%n",
    footer = {"  source <(pinwatch completion)"})
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("pinwatch", Pinwatch.with(Pinwatch.COMMANDS)));
  }
}
