package io.pinwatch.report;

import static io.pinwatch.report.SampleRuns.placed;
import static io.pinwatch.report.SampleRuns.scaled;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.Configuration;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void setsEachRunAgainstTheFirst() {
    var comparison = Comparison.of(List.of(scaled(2), scaled(8)));
    assertThat(comparison.rows().getLast().speedup()).isEqualTo(41.0 / 11);
    assertThat(comparison.rows().getLast().efficiency()).isEqualTo(82.0 / 88);
    assertThat(comparison.regions())
        .extracting(row -> row.byRun().get(1).scalingEfficiency())
        .containsExactly(1.0, 0.25);
  }

  @Test
  void aRegionStopsScalingOnlyOnceItMatters() {
    assertThat(Comparison.of(List.of(scaled(1), scaled(2))).firstToStopScaling()).isNull();
    var limit =
        Comparison.of(List.of(scaled(1), scaled(2), scaled(8), scaled(16))).firstToStopScaling();
    assertThat(limit.region().function()).isEqualTo("reduce");
    assertThat(limit.run().name()).isEqualTo("t2");
  }

  @Test
  void aSeriesCountsTheThreadsThatItAskedForThoughTheyDidNotWork() {
    var asked = new Configuration(null, null, null, Map.of(Comparison.THREADS_VARIABLE, "4"));
    var comparison = Comparison.of(List.of(scaled(1), scaled(1).withConfiguration(asked)));
    assertThat(comparison.rows().getLast().efficiency()).isEqualTo(0.25);
    assertThat(comparison.regions().getFirst().byRun().get(1).scalingEfficiency()).isEqualTo(0.25);
  }

  @Test
  void runsOfOneNameAreNumbered() {
    assertThat(RunLabels.distinct(List.of(scaled(1), scaled(1))))
        .extracting(Run::name)
        .containsExactly("#1 t1", "#2 t1");
    assertThat(RunLabels.distinct(List.of(scaled(1), scaled(2))))
        .extracting(Run::name)
        .containsExactly("t1", "t2");
  }

  @Test
  void neverSetsOneKindOfTimeAgainstAnother() {
    var comparison = Comparison.of(List.of(scaled(1), placed(2, 2, thread -> thread)));
    assertThat(comparison.basis()).isNull();
    assertThat(comparison.rows()).extracting(Comparison.Row::speedup).containsOnlyNulls();
  }

  private static Run job(
      String id, String state, long startedAt, int workers, double seconds, String cause) {
    String finding =
        cause.isEmpty()
            ? ""
            : "{\"cause\":\"%s\",\"severity\":\"critical\",\"summary\":\"s\",\"fix\":\"f\"}"
                .formatted(cause);
    return SampleRuns.of(
        """
      {"format_version":1,"runs":[{"name":"solver","job":{"id":"%s","state":"%s","started_at":%d,"sampled_at":99},
      "configuration":{"environment":{"OMP_NUM_THREADS":"%4$d","SLURM_JOB_ID":"%1$s","PMIX_NAMESPACE":"%1$s","OMPI_MCA_ess_base_jobid":"%1$s"}},"metrics":{"workers":%d,"wall_seconds":%s},
      "nodes":[{"name":"n","processes":[{"threads":[{"tid":1}]}]}],
      "regions":[{"function":"f","threads":%4$d,"wall_seconds":%5$s}],"findings":[%s]}]}"""
            .formatted(id, state, startedAt, workers, seconds, finding));
  }

  @Test
  void anUnfinishedJobHasNoSpeedupAndGivesNone() {
    for (String state : List.of("running", "lost")) {
      Run ended = job("a", "ended", 0, 1, 80, "");
      Comparison.Row row =
          Comparison.of(List.of(ended, job("b", state, 1, 2, 9, ""))).rows().getLast();
      assertThat(row.speedup()).isNull();
      assertThat(row.efficiency()).isNull();
      assertThat(row.run().regions().getFirst().scalingEfficiency()).isNull();
      assertThat(Comparison.of(List.of(job("b", state, 1, 1, 9, ""), ended)).rows())
          .extracting(Comparison.Row::speedup)
          .containsOnlyNulls();
    }
  }

  @Test
  void aFixIsSetAgainstTheEarlierRunAndIsNoScalingStudy() {
    var comparison =
        Comparison.of(
            Comparison.inDefaultOrder(
                List.of(
                    job("after", "ended", 2, 2, 8, ""),
                    job("before", "ended", 1, 8, 10, "too-many-threads"))));
    Comparison.Row after = comparison.rows().getLast();
    assertThat(comparison.scaling()).isFalse();
    assertThat(after.efficiency()).isNull();
    assertThat(RunChanges.between(comparison.rows().getFirst(), after))
        .containsExactly(
            Map.entry("Result", "1.25x as fast, 8.00 s instead of 10.00 s"),
            Map.entry("Changed", "workers from 8 to 2; OMP_NUM_THREADS from 8 to 2"),
            Map.entry("Findings gone", "oversubscription (too-many-threads)"));
    assertThat(
            Comparison.of(
                    List.of(
                        job("a", "ended", 1, 1, 9, "too-few-threads"),
                        job("b", "ended", 2, 4, 3, "")))
                .scaling())
        .isFalse();
  }

  @Test
  void aSeriesIsOrderedByItsThreads() {
    List<Run> jobs =
        List.of(
            job("c", "ended", 1, 4, 3, ""),
            job("a", "ended", 2, 1, 9, ""),
            job("b", "ended", 3, 2, 5, ""));
    assertThat(RunLabels.distinct(Comparison.inDefaultOrder(jobs)))
        .extracting(Run::name)
        .containsExactly("a: solver", "b: solver", "c: solver");
    assertThat(Comparison.inDefaultOrder(List.of(regionsAlone(8), regionsAlone(2))))
        .containsExactly(regionsAlone(2), regionsAlone(8));
  }

  private static Run regionsAlone(int threads) {
    return scaled(threads).withNodes(List.of()).withMetrics(Metrics.NONE);
  }
}
