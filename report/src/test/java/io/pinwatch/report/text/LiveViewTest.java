package io.pinwatch.report.text;

import static io.pinwatch.report.SampleRuns.FULL;
import static io.pinwatch.report.SampleRuns.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.SampleRuns;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LiveViewTest {
  private static final Run MANY = placed(256, 64, thread -> thread % 64);
  private static final Run THREE =
      SampleRuns.of(
          """
          {"format_version":1,"runs":[{"name":"three","nodes":[{"name":"n1","processes":[{"pid":11,"threads":[
          {"tid":11,"name":"cc","cpu_seconds":2,"wait_seconds":9,"migrations":5},
          {"tid":12,"name":"bb","cpu_seconds":7,"wait_seconds":1,"migrations":0},
          {"tid":13,"name":"aardvark","cpu_seconds":4,"wait_seconds":3,"migrations":8}]}]}]}]}""");

  private final LiveView view = new LiveView(true);

  /** The screen at 80x24, after these keys. */
  private String after(Run run, String... keys) {
    for (String key : keys) {
      view.render(run, 80, 24, false);
      view.press(Key.of(key));
    }
    return String.join("\n", view.render(run, 80, 24, false));
  }

  @Test
  void theVerdictTheThreadsAndTheMapFitOn24Lines() {
    assertThat(after(SampleRuns.of(FULL)))
        .containsSubsequence(
            "CRITICAL oversubscription",
            "taskset -c 0-1",
            "A PU is",
            "Threads 1-2 of 2",
            "on one PU",
            "q quit");
    assertThat(after(MANY)).containsSubsequence("of 256", "\n100 ", "\n104 ", "on one PU");
  }

  @Test
  void scrollingReachesEveryThreadAndStopsAtTheEnds() {
    assertThat(after(MANY, "\033[A", "\033[B")).contains("Threads 2-").doesNotContain("\n100 ");
    assertThat(after(MANY, "G", "j", " ")).contains("-256 of 256", "\n355 ");
    assertThat(after(MANY, "k")).contains("-255 of 256");
    assertThat(after(MANY, "\033OH", "\033[6~", "\033[5~")).contains("Threads 1-");
    assertThat(after(MANY, "m")).contains("\n114 ").doesNotContain("on one PU");
  }

  @Test
  void aListThatShrinksStaysInView() {
    after(MANY, "G");

    assertThat(after(THREE)).contains("Threads 1-3 of 3");
  }

  @Test
  void threadsAreSortedByTheChosenColumnWhichComesFirst() {
    assertThat(after(THREE)).containsSubsequence("by CPU time", "\n12 ", "\n13 ", "\n11 ");
    assertThat(after(THREE, "R")).containsSubsequence("reversed", "\n11 ", "\n13 ", "\n12 ");
    assertThat(after(THREE, ">", ">")).containsPattern("11 +cc +9.00 s.*\n13 .*\n12 ");
    assertThat(after(THREE, ">")).containsPattern("13 +aardvark +8 .*\n11 .*\n12 ");
    assertThat(after(THREE, ">")).containsSubsequence("by name", "aa", "bb", "cc");
    assertThat(after(THREE, ">", ">", "<")).containsSubsequence("id", "\n11 ", "\n12 ", "\n13 ");
  }

  @Test
  void columnsThatDoNotFitAreReachedSideways() {
    assertThat(view.render(THREE, 40, 24, false)).noneMatch(line -> line.contains("Migrations"));
    for (int presses = 0; presses < 20; presses++) {
      view.press(Key.RIGHT);
      view.render(THREE, 40, 24, false);
    }

    assertThat(view.render(THREE, 40, 24, false)).anyMatch(line -> line.contains("Migrations"));
  }

  @Test
  void theFullReportAndTheHelpOpenAndClose() {
    Run run = SampleRuns.of(FULL);

    assertThat(after(run, "f", "G")).contains("Note: A note.", "Esc back");
    assertThat(after(run, "?")).contains("Reverse the order");
    assertThat(after(run, "\033")).contains("Threads 1-2 of 2");
  }

  @Test
  void everySizeIsFilledExactlyAfterAnyKeys() {
    var random = new Random(1);
    List<Key> keys = List.of(Key.values());
    List<Run> runs = List.of(MANY, THREE, SampleRuns.of(FULL));
    for (int round = 0; round < 500; round++) {
      int width = 40 + random.nextInt(160);
      int height = 1 + random.nextInt(60);
      view.press(keys.get(random.nextInt(keys.size())));

      assertThat(view.render(runs.get(round % runs.size()), width, height, false))
          .hasSize(height)
          .allMatch(line -> line.length() <= width)
          .last()
          .asString()
          .startsWith("q quit");
    }
  }
}
