package io.pinwatch.report.json;

import static io.pinwatch.report.SampleRuns.FULL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.SampleRuns;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Pu;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunJsonTest {
  @Test
  void writesWhatItRead() {
    Run run = SampleRuns.of(FULL);
    assertThat(run.findings().getFirst().cause()).isEqualTo(Cause.NARROW_MASK);
    assertThat(run.nodes().getFirst().pus().getFirst().socket()).isZero();
    assertThat(new String(RunJson.bytes(List.of(run)), UTF_8)).isEqualTo(FULL + "\n");
  }

  @Test
  void leavesOutWhatIsUnknown() {
    var runs = List.of(Run.unmeasured("é\n", Configuration.UNKNOWN, List.of(), List.of()));
    byte[] saved = RunJson.bytes(runs);
    assertThat(new String(saved, UTF_8))
        .contains("[{\"name\":\"é\\n\",\"metrics\":{},\"nodes\":[],\"findings\":[]}]");
    assertThat(RunJson.read("a", saved)).isEqualTo(runs);
  }

  @Test
  void writesOtherDocumentsAndNoNaN() {
    var pus = Map.of("pus", List.of(new Pu(3, 1, null, 0, 0, Double.NaN)));
    assertThat(new String(JsonWriter.bytes(pus), UTF_8))
        .isEqualTo("{\"pus\":[{\"pu\":3,\"core\":1,\"numa\":0,\"package\":0}]}\n");
  }

  @Test
  void skipsALaterReleasesFields() {
    assertThat(SampleRuns.of(FULL.replace("\"placement\"", "\"gpus\":[{\"a\":[1]}],\"placement\"")))
        .isEqualTo(SampleRuns.of(FULL));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format_version":1  | "format_version":2 | newer Pinwatch
          "format_version":1, | ''                 | "format_version" is missing
          "tid":11,           | ''                 | "tid" is missing (at /runs/0/nodes/0/processes/0/threads/1)
          "tid":11            | "tid":"x"          | expected a whole number
          "pu":1              | "pu":2000000000    | expected a PU below 8192
          "0-1"               | "all"              | expected a list of PUs
          "critical"          | "fatal"            | one of info, warning, critical
          0.5}]}]}            | 0.5}]              | truncated
          0.5}]}]}            | 0.5}]}]}{}         | more follows
          """)
  void namesWhatIsWrong(String good, String bad, String reason) {
    assertThatThrownBy(() -> SampleRuns.of(FULL.replace(good, bad)))
        .isInstanceOf(ReportException.class)
        .hasMessageStartingWith("run.json:1: ")
        .hasMessageContaining(reason);
  }

  @Test
  void aLaterReleasesFindingBecomesANoteOfItsOwnRun() {
    String later =
        FULL.replace("narrow-mask", "gpu-idle")
            .replace("oversubscription", "gpu")
            .replace("\"exact\"", "\"guessed\"");
    later = later.substring(0, later.length() - 2) + ",{\"name\":\"other\"}]}";
    List<Run> runs = RunJson.read("a", later.getBytes(UTF_8));
    assertThat(runs.getFirst().findings()).isEmpty();
    assertThat(runs.getFirst().placement()).isNull();
    assertThat(runs.getFirst().notes().getLast())
        .startsWith(Run.NO_VERDICT)
        .contains("gpu-idle, critical", "2 threads share PU 0.", "`taskset -c 0-1`");
    assertThat(runs.getLast().notes()).isEmpty();
  }
}
