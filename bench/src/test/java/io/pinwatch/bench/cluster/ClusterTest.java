package io.pinwatch.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Run;
import io.pinwatch.testing.Replay;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClusterTest {
  @Test
  void theAnalysisFindsTheKnownTotalsInASimulatedNode() {
    var cluster = Cluster.mixed(1, 256, 10, 0);
    Totals known = cluster.totals(cluster.jobs().getFirst());

    Run run =
        new Replay().send(IntStream.range(0, 10).mapToObj(at -> cluster.frame(0, at)).toList());

    assertThat(run.metrics().threads()).isEqualTo(256);
    assertThat(run.metrics().cpuSeconds()).isCloseTo(known.cpuSeconds(), within(0.256));
    assertThat(run.metrics().migrations()).isEqualTo(known.migrations());
    assertThat(run.findings()).isEmpty();
  }
}
