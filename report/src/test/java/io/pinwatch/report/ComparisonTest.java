package io.pinwatch.report;

import static io.pinwatch.report.SampleRuns.placed;
import static io.pinwatch.report.SampleRuns.scaled;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.Configuration;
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
    assertThat(Comparison.withDistinctNames(List.of(scaled(1), scaled(1))))
        .extracting(Run::name)
        .containsExactly("#1 t1", "#2 t1");
    assertThat(Comparison.withDistinctNames(List.of(scaled(1), scaled(2))))
        .extracting(Run::name)
        .containsExactly("t1", "t2");
  }

  @Test
  void neverSetsOneKindOfTimeAgainstAnother() {
    var comparison = Comparison.of(List.of(scaled(1), placed(2, 2, thread -> thread)));
    assertThat(comparison.basis()).isNull();
    assertThat(comparison.rows()).extracting(Comparison.Row::speedup).containsOnlyNulls();
  }
}
