package io.pinwatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.csv.RunCsv;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.text.RunText;
import io.pinwatch.report.text.Screen;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;

/** What must hold for any runs that Pinwatch has accepted. */
final class Renderings {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

  private Renderings() {}

  /** Any number picks one of the ways to show them, so that a fuzzer tries more inputs. */
  static void check(List<Run> runs, int choice) throws IOException {
    switch (Math.floorMod(choice, 5)) {
      case 0 -> checkText(runs, Screen.PLAIN);
      case 1 -> checkText(runs, new Screen(40, 20, false));
      case 2 -> assertThat(new RunPage(runs, "id=1", null).bytes()).isNotEmpty();
      case 3 -> {
        for (RunCsv.Table table : RunCsv.Table.values()) {
          RunCsv.write(runs, table, Writer.nullWriter());
        }
      }
      default -> {
        byte[] saved = RunJson.bytes(runs);
        assertThat(RunJson.bytes(RunJson.read("saved", saved))).isEqualTo(saved);
      }
    }
  }

  private static void checkText(List<Run> runs, Screen screen) {
    assertThat(CONTROL.matcher(RunText.render(runs, screen)).find()).isFalse();
  }
}
