package io.pinwatch.cli;

import io.pinwatch.report.Formats;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line, and what the user may have meant. */
final class UsageErrors implements IParameterExceptionHandler {
  private static final int LONGEST_COMMAND = 20;

  @Override
  public int handleParseException(ParameterException error, String[] args) {
    CommandLine command = error.getCommandLine();
    PrintWriter err = command.getErr();
    if (args.length == 0) {
      command.usage(err);
    } else {
      String problem =
          error instanceof UnmatchedArgumentException unknown && !unknown.getUnmatched().isEmpty()
              ? explain(unknown)
              : error.getMessage();
      err.println(Formats.visible("pinwatch: " + problem));
      err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    }
    err.flush();
    return CommandLine.ExitCode.USAGE;
  }

  private static String explain(UnmatchedArgumentException error) {
    String word = error.getUnmatched().getFirst();
    CommandLine command = error.getCommandLine();
    if (error.isUnknownOption()) {
      return "there is no option '" + word + "'." + suggestion(error.getSuggestions());
    } else if (command.getParent() != null) {
      return command.getCommandName() + " does not take the argument '" + word + "'.";
    }
    List<String> similar =
        command.getSubcommands().keySet().stream().filter(name -> isTypo(word, name)).toList();
    return "there is no command '"
        + word
        + "'."
        + (similar.isEmpty()
            ? " To run a program, use `pinwatch run -- PROGRAM`."
            : suggestion(similar));
  }

  /**
   * Whether the word is the start of the name, or has one letter wrong, missing, added or moved.
   * Picocli's own suggestions are commands that merely share two letters with the word.
   */
  private static boolean isTypo(String word, String name) {
    return name.startsWith(word) || !Collections.disjoint(shortened(word), shortened(name));
  }

  /** The word itself, and the word without each of its letters. */
  private static List<String> shortened(String word) {
    var forms = new ArrayList<>(List.of(word));
    for (int at = 0; at < Math.min(word.length(), LONGEST_COMMAND); at++) {
      forms.add(word.substring(0, at) + word.substring(at + 1));
    }
    return forms;
  }

  private static String suggestion(List<String> names) {
    return names.isEmpty() ? "" : " Did you mean " + String.join(" or ", names) + "?";
  }
}
