package io.pinwatch.report.text;

import static io.pinwatch.report.SampleRuns.FULL;
import static io.pinwatch.report.SampleRuns.placed;
import static io.pinwatch.report.SampleRuns.scaled;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.SampleRuns;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Neighbour;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTextTest {
  private static String text(Run run) {
    return RunText.render(List.of(run), Screen.PLAIN);
  }

  @Test
  void findingsComeFirst() {
    assertThat(text(SampleRuns.of(FULL)))
        .containsSubsequence(
            "solver: 1 node, 1 process, 2 threads, exact placement",
            "CRITICAL oversubscription (narrow-mask): 9 core-seconds wasted",
            "Fix: Run it with `taskset -c 0-1`.",
            "CPU time balance    90.0%",
            "10      solver  5.00 s  4.00 s",
            "Where threads ran on n1",
            "step a.c:7",
            "Note: A note.")
        .doesNotContain("\033", "Activity");
  }

  @Test
  void neighboursFollowTheSummary() {
    Run run = SampleRuns.of(FULL);
    List<Neighbour> others =
        List.of(new Neighbour("4712", null, "bob", null, null, 0.9), Neighbour.hidden(0.3));

    assertThat(text(run.withFindings(List.of(run.findings().getFirst().withNeighbours(others)))))
        .containsSubsequence(
            "0.9 PUs taken by job 4712 of bob.", "0.3 PUs taken by another user's job.", "Fix:");
  }

  @Test
  void threadsOnOnePuAreAColumn() {
    assertThat(text(placed(3, 3, thread -> 1)))
        .contains(
            """
            PU           0   1   2
            100          ·   ███ ·
            101          ·   ███ ·
            102          ·   ███ ·
            on one PU    ·   3   ·
            """);
  }

  @ParameterizedTest
  @CsvSource({"256, 256, 80", "256, 2, 40", "20000, 8192, 100", "25, 67, 80", "1, 1, 80"})
  void staysShortAndNarrow(int threads, int pus, int width) {
    String text =
        RunText.render(
            List.of(placed(threads, pus, thread -> thread % pus)), new Screen(width, null, false));
    assertThat(text.lines()).hasSizeLessThan(65).allMatch(line -> line.length() <= width);
  }

  @Test
  void anOddThreadKeepsItsOwnRow() {
    String saved = new String(RunJson.bytes(List.of(placed(256, 256, thread -> thread))), UTF_8);
    Run run = SampleRuns.of(saved.replace("177,\"cpu_seconds\":10.0", "177,\"cpu_seconds\":4.0"));
    assertThat(text(run))
        .containsPattern("254 threads +10.00 s")
        .containsPattern("177 +4.00 s +77");
  }

  @Test
  void aCommandIsNeverWrapped() {
    String command = "`mpirun --map-by slot:PE=8 --bind-to core --report-bindings`";
    Run run = SampleRuns.of(FULL.replace("`taskset -c 0-1`", command));
    assertThat(RunText.render(List.of(run), new Screen(40, null, false))).contains(command);
  }

  @Test
  void usersTextNeverControlsTheTerminal() {
    String hostile = FULL.replaceAll("solver|n1|step|A note|share PU", "\\\\u001b]0;x\\\\u0007");
    String text =
        RunText.render(
            List.of(SampleRuns.of(hostile), SampleRuns.of(hostile)), new Screen(120, null, true));
    assertThat(text)
        .contains("\\x1b]0;x\\x07", "\033[1;31mCRITICAL")
        .doesNotContain("\033]", "\007");
  }

  @Test
  void everyRunOfAWideComparisonIsShown() {
    List<Run> runs = IntStream.rangeClosed(1, 16).mapToObj(SampleRuns::scaled).toList();
    String text = RunText.render(runs, new Screen(80, null, false));
    assertThat(text)
        .containsPattern("t16 +16 +6.00 s +13.50x +84.4%")
        .contains("6.3%", "First to stop scaling: reduce b.c:9");
    assertThat(text(scaled(1))).doesNotContain("Speedup");
  }

  @Test
  void helpersShareARowAndStayOutOfTheMapAndTheMeasures() {
    String text =
        text(
            SampleRuns.of(
                """
      {"format_version":1,"runs":[{"name":"lmp","metrics":{"threads":4,"workers":1,"activity_ratio":0.18},"nodes":[{"name":"n","processes":[
      {"pid":1,"threads":[{"tid":1,"name":"mpirun","cpu_seconds":0.03,"pus":[{"pu":0,"share":1}]},{"tid":2,"name":"mpirun","cpu_seconds":0.01}]},
      {"pid":3,"rank":0,"threads":[{"tid":3,"name":"lmp","cpu_seconds":9,"pus":[{"pu":0,"share":1}]}]},
      {"pid":4,"rank":1,"threads":[{"tid":4,"name":"lmp","cpu_seconds":0.01,"pus":[{"pu":1,"share":1}]}]}]}]}]}"""));
    assertThat(text)
        .containsPattern("2 helpers +mpirun +pid 1 +20.0 ms")
        .containsOnlyOnce("mpirun")
        .contains("3 rank 0 lmp  ███ ·", "4 rank 1 lmp  ·   ███")
        .doesNotContain("Activity");
    assertThat(text.indexOf("PU ")).isEqualTo(text.indexOf("PU is a hardware thread"));
  }

  @Test
  void whatCouldNotBeJudgedIsNeverCalledHealthy() {
    Run clean = SampleRuns.of(FULL).withFindings(List.of());
    assertThat(text(clean)).contains("No findings");
    Run unsampled = clean.withRegions(List.of()).withMetrics(clean.metrics().withWorkers(2));
    assertThat(text(unsampled)).contains("No verdict").doesNotContain("No findings");
    assertThat(text(clean.withNote(Run.NO_VERDICT + "it was short.")))
        .containsSubsequence("No verdict: it was short.", "Wall time")
        .containsOnlyOnce("it was short")
        .doesNotContain("No findings");
  }

  @Test
  void theCoreTimeLeadsAndUsefulBalanceComesFirst() {
    assertThat(text(SampleRuns.unevenRanks()))
        .containsSubsequence(
            "Core time: 20 core-seconds granted",
            "█".repeat(36) + "M".repeat(29) + "·".repeat(7),
            "█ Useful 50.0%  M MPI 40.0%  · Idle 10.0%",
            "The useful balance is 55.6%.",
            "8 core-seconds wasted; expected speedup 1.67x",
            "Useful balance",
            "CPU time balance",
            "0     ██████████████████··",
            "1     ██MMMMMMMMMMMMMMMM··")
        .doesNotContain("In GC");
  }

  @Test
  void cpuTimeThatWasNotSampledIsNotCalledUseful() {
    assertThat(text(SampleRuns.of(FULL.replace("\"threads\":2,\"wall", "\"workers\":2,\"wall"))))
        .contains(
            "counting a core for each worker",
            "▒ Busy, use unknown 50.0%",
            "The useful balance is unknown: what the threads executed was not sampled.")
        .doesNotContain("█ Useful");
  }
}
