package io.pinwatch.report.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.SampleRuns;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Pu;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RanksTest {
  private static List<Run> join(List<Run> runs) {
    return Ranks.join(runs, Thresholds.DEFAULTS);
  }

  private static Run rank(int rank, String command, int pu, double cpuSeconds, String cause) {
    String finding =
        "{\"cause\":\"%s\",\"severity\":\"warning\",\"summary\":\"Slow.\",\"fix\":\"x\",\"wasted_core_seconds\":2}"
            .formatted(cause);
    return SampleRuns.of(
        """
        {"format_version":1,"runs":[{"name":"solver","placement":"exact","configuration":{"run_command":"%2$s"},
        "metrics":{"wall_seconds":10},"nodes":[{"name":"n1","allocation":"%3$d",
        "pus":[{"pu":0,"core":0},{"pu":1,"core":1},{"pu":2,"core":2}],"processes":[{"pid":10%1$d,"rank":%1$d,"threads":[
        {"tid":10%1$d,"cpu_seconds":%4$s,"elapsed_seconds":10,"pus":[{"pu":%3$d,"share":1}]}]}]}],
        "regions":[{"function":"step","wall_seconds":8,"sync_seconds":%1$d}],"findings":[%5$s]}]}"""
            .formatted(rank, command, pu, cpuSeconds, cause.isEmpty() ? "" : finding));
  }

  @Test
  void ranksOfOneCommandBecomeOneRun() {
    List<Run> runs = join(List.of(rank(1, "a", 1, 10, ""), rank(0, "a", 0, 10, "")));
    assertThat(runs).hasSize(1);
    Run run = runs.getFirst();
    assertThat(run.metrics().cpuSeconds()).isEqualTo(20);
    assertThat(run.nodes().getFirst().allocation()).isEqualTo("0-1");
    assertThat(run.nodes().getFirst().pus()).extracting(Pu::share).containsExactly(0.5, 0.5, 0.0);
    assertThat(run.regions().getFirst().overhead()).isEqualTo(0.5 / 8);
    assertThat(run.findings()).isEmpty();
    assertThat(run.notes()).isEmpty();
  }

  @Test
  void otherCommandsAndRepeatedRanksStayApart() {
    List<Run> runs =
        List.of(rank(0, "a", 0, 10, ""), rank(1, "b", 1, 10, ""), rank(0, "a", 0, 9, ""));
    assertThat(join(runs)).isEqualTo(runs);
  }

  private static Run launched(int rank, double cpuSeconds, String launch, long startedAt) {
    String job =
        "\"job\":{\"id\":\"local\",\"state\":\"ended\",\"started_at\":%d,\"sampled_at\":0}"
            .formatted(startedAt);
    return rank(rank, "a", rank, cpuSeconds, "")
        .withJob(
            SampleRuns.of(
                    "{\"format_version\":1,\"runs\":[{\"name\":\"a\",\"configuration\":{},\"metrics\":{},"
                        + job
                        + "}]}")
                .job())
        .withConfiguration(new Configuration("a", null, null, Map.of(), launch, null));
  }

  @Test
  void twoLaunchesOfOneProgramAreToldApartByTheirNamesOrElseByTheirStarts() {
    List<Run> named =
        List.of(
            launched(0, 1, "7/0", 0),
            launched(1, 4, "7/1", 0),
            launched(1, 1, "7/0", 0),
            launched(0, 4, "7/1", 0));
    List<Run> unnamed =
        List.of(
            launched(0, 4, null, 9000),
            launched(1, 1, null, 20),
            launched(1, 4, null, 9010),
            launched(0, 1, null, 10));

    assertThat(join(named)).extracting(run -> run.metrics().cpuSeconds()).containsExactly(2.0, 8.0);
    assertThat(join(unnamed))
        .extracting(run -> run.metrics().cpuSeconds())
        .containsExactly(8.0, 2.0);
  }

  @Test
  void aSharedFindingIsToldOnceAndAMissingRankIsNoted() {
    Run run = join(List.of(rank(0, "a", 0, 10, "quota"), rank(2, "a", 1, 3, "quota"))).getFirst();
    assertThat(run.findings()).extracting(Finding::wastedCoreSeconds).containsExactly(4.0);
    assertThat(run.notes()).containsExactly("The files lack 1 of the ranks 0 to 2.");
  }

  @Test
  void theWholeJobShowsWhatNoRankCan() {
    assertThat(join(List.of(rank(0, "a", 0, 10, ""), rank(1, "a", 1, 3, ""))).getFirst().findings())
        .extracting(Finding::cause)
        .containsExactly(Cause.RANKS);
    assertThat(
            join(List.of(rank(0, "a", 0, 5, "neighbour"), rank(1, "a", 0, 5, "neighbour")))
                .getFirst()
                .findings())
        .extracting(Finding::cause)
        .containsExactly(Cause.OVERLAP);
  }
}
