package io.pinwatch.analysis.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.analysis.stages.KnownNode;
import io.pinwatch.history.NodeList;
import io.pinwatch.history.NodeRow;
import io.pinwatch.live.node.NodeHealth;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeListsTest {
  private static final long NOW = 1_000_000;

  @Test
  void pagesHoldEveryNodeOfEveryPartitionOnce() {
    List<List<KnownNode>> partitions =
        IntStream.range(0, 3)
            .mapToObj(
                part ->
                    IntStream.range(0, 40)
                        .filter(i -> i % 3 == part)
                        .mapToObj(i -> node("cn" + i, 0, NOW))
                        .toList())
            .toList();
    var names = new ArrayList<String>();
    NodeList page;
    do {
      var query = new NodeQuery("CN", false, names.isEmpty() ? "" : names.getLast(), "test", 8);
      page =
          NodeLists.join(
              partitions.stream().map(nodes -> NodeLists.select(nodes, query, NOW)).toList(),
              8,
              true);
      assertThat(page.rows()).hasSize(8);
      page.rows().forEach(row -> names.add(row.name()));
    } while (page.more());

    assertThat(names).isEqualTo(IntStream.range(0, 40).mapToObj(i -> "cn" + i).toList());
    assertThat(page.total()).isEqualTo(40);
  }

  @Test
  void stealAndSilenceAreProblems() {
    List<KnownNode> nodes =
        List.of(
            node("fine", 200, NOW), node("robbed", 4000, NOW), node("silent", 4000, NOW - 90_000));

    NodeList list = NodeLists.select(nodes, new NodeQuery("", true, "", "", 9), NOW);

    assertThat(list).extracting(NodeList::total, NodeList::troubled).containsExactly(3, 2);
    assertThat(list.rows()).extracting(NodeRow::stealRatio).containsExactly(0.2, null);
    assertThat(list.rows()).extracting(NodeRow::busyRatio).containsExactly(0.125, null);
    assertThat(list.rows()).extracting(NodeRow::silentSeconds).containsExactly(null, 90.0);
  }

  private static KnownNode node(String name, long stolenInFiveSeconds, long sampledAt) {
    var node = new SimulatedNode(name, 4).neighbour(1, 0.5);
    Frame earlier = node.frame(5).toBuilder().setSteal(7).build();
    Frame newest = node.frame(10).toBuilder().setSteal(7 + stolenInFiveSeconds).build();
    return new KnownNode(new NodeHealth(newest, sampledAt, earlier, 0, ""), 0);
  }
}
