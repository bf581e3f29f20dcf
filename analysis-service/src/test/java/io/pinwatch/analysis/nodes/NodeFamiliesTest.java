package io.pinwatch.analysis.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.analysis.stages.KnownNode;
import io.pinwatch.live.node.NodeHealth;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Coverage;
import io.pinwatch.wire.Frame;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeFamiliesTest {
  private static final long NOW = 1_000_000;

  @Test
  void aNodeShowsItsPusAndWhatItsCollectorCannotSee() {
    assertThat(lines(NOW, 100, node("a", 0)))
        .contains(
            "pinwatch_pu_busy_ratio[test, a, 1, 1, 0] 0.5",
            "pinwatch_node_busy_ratio[test, a] 0.125",
            "pinwatch_node_blind[test, a, hidepid] 1.0",
            "pinwatch_node_untraced[test, a, ] 0.0",
            "pinwatch_node_dropped_frames_total[test, a] 9.0");
  }

  @Test
  void aSilentNodeShowsOnlyWhenItWasLastHeardAndWhatItHadDropped() {
    assertThat(lines(NOW + 60_000, 100, node("a", 0)))
        .filteredOn(line -> line.contains("test, a"))
        .containsExactly(
            "pinwatch_node_last_sample_timestamp_seconds[test, a] 1000.0",
            "pinwatch_node_dropped_frames_total[test, a] 9.0");
  }

  @Test
  void theBudgetGoesFirstToNodesWithFindingsAndWhatItDropsIsCounted() {
    assertThat(lines(NOW, 7, node("a", 0), node("b", NOW - 5000), node("c", NOW - 60_000)))
        .contains("pinwatch_pu_series_over_budget[] 8.0", "pinwatch_node_busy_ratio[test, a] 0.125")
        .filteredOn(line -> line.startsWith("pinwatch_pu_busy_ratio"))
        .hasSize(4)
        .allMatch(line -> line.contains("test, b"));
  }

  @Test
  void onlyAMachineWhoseNameIsAnothersSaysSo() {
    var second = new NodeHealth(new SimulatedNode("a~1f", 4).frame(1), NOW, null, 0, "a");

    assertThat(lines(NOW, 100, node("a", 0), new KnownNode(second, 0)))
        .filteredOn(line -> line.contains("shared"))
        .containsExactly("pinwatch_node_name_shared[test, a~1f, a] 1.0");
  }

  private static KnownNode node(String name, long troubledAt) {
    var node = new SimulatedNode(name, 4).neighbour(1, 0.5);
    var coverage = Coverage.newBuilder().setBlindReason("hidepid").setDroppedFrames(9);
    Frame newest = node.frame(10).toBuilder().setCoverage(coverage).build();
    return new KnownNode(new NodeHealth(newest, NOW, node.frame(4), 0, ""), troubledAt);
  }

  private static List<String> lines(long now, int budget, KnownNode... nodes) {
    return NodeFamilies.of(List.of(nodes), now, budget).stream()
        .flatMap(family -> family.samples.stream())
        .map(sample -> sample.name + sample.labelValues + " " + sample.value)
        .toList();
  }
}
