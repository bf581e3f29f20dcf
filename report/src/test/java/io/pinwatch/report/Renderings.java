package io.pinwatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.csv.RunCsv;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.text.LiveView;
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

  static void check(List<Run> runs) throws IOException {
    checkText(runs, Screen.PLAIN);
    checkText(runs, new Screen(40, 20, false));
    assertThat(new LiveView(true).render(runs.getFirst(), 40, 24, false))
        .hasSize(24)
        .noneMatch(line -> CONTROL.matcher(line).find());
    assertThat(new RunPage(runs, "id=1", null).bytes()).isNotEmpty();
    for (RunCsv.Table table : RunCsv.Table.values()) {
      RunCsv.write(runs, table, Writer.nullWriter());
    }
    byte[] saved = RunJson.bytes(runs);
    assertThat(RunJson.bytes(RunJson.read("saved", saved))).isEqualTo(saved);
  }

  private static void checkText(List<Run> runs, Screen screen) {
    assertThat(CONTROL.matcher(RunText.render(runs, screen)).find()).isFalse();
  }
}
