package io.pinwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageErrorsTest {
  private static String errorOf(String... args) {
    var err = new StringWriter();
    assertThat(Pinwatch.parserFor(args).setErr(new PrintWriter(err)).execute(args)).isEqualTo(2);
    return err.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wtach --pid 1 | there is no command 'wtach'. Did you mean watch?
          rnu ./solver  | Did you mean run?
          top           | Did you mean topology?
          ./solver      | use `pinwatch run -- PROGRAM`
          watch --pdi 1 | there is no option '--pdi'.
          watch --jbo   | See `pinwatch watch --help`.
          report --form json a | Did you mean --format?
          watch 12      | watch does not take the argument '12'.
          report - -    | can be read only once
          """)
  void aMistakeIsExplained(String line, String message) {
    assertThat(errorOf(line.split(" "))).contains(message).doesNotContain("Unmatched");
  }

  @Test
  void noCommandGivesTheHelp() {
    assertThat(errorOf()).contains("Commands:", "Examples:");
  }

  @Test
  void everyCommandHasExamplesThatParse() {
    for (CommandLine command : Pinwatch.with(Pinwatch.COMMANDS).getSubcommands().values()) {
      assertThat(command.getCommandSpec().usageMessage().footer())
          .isNotEmpty()
          .allSatisfy(
              example -> {
                assertThat(example).contains("pinwatch " + command.getCommandName());
                String[] words =
                    example.replaceAll(".*pinwatch | > .*|\\)$", "").strip().split(" ");
                assertThat(Pinwatch.parserFor(words).parseArgs(words).hasSubcommand()).isTrue();
              });
    }
  }
}
