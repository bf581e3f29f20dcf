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

/** What must hold for any runs that Pinwatch has accepted. */
final class Renderings {
  private Renderings() {}

  static void check(List<Run> runs) throws IOException {
    for (Screen screen : List.of(Screen.PLAIN, new Screen(40, 20, false))) {
      assertThat(RunText.render(runs, screen).chars().filter(Character::isISOControl))
          .allMatch(character -> character == '\n');
    }
    for (RunCsv.Table table : RunCsv.Table.values()) {
      RunCsv.write(runs, table, Writer.nullWriter());
    }
    assertThat(new RunPage(runs, "id=1", null).bytes()).isNotEmpty();
    byte[] saved = RunJson.bytes(runs);
    assertThat(RunJson.bytes(RunJson.read("saved", saved))).isEqualTo(saved);
  }
}
