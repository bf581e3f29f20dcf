package io.pinwatch.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pinwatch.live.job.JobNodes;
import io.pinwatch.live.node.Timeline;
import io.pinwatch.run.Moment;
import io.pinwatch.run.Node;
import io.pinwatch.run.Pu;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a node or a job does over months leaves the numbers right and the state bounded. */
class ChangeTest {
  private final SimulatedNode node = new SimulatedNode("n1", 8);

  @Test
  void aThreadIdThatIsUsedAgainIsAnotherThread() {
    SimulatedJob job = node.job("job", "ada", 1, 30);
    job.process(1000, 1, "solver", null).thread().pinned(0).lives(1, 11).runs(1);
    job.process(1000, 1, "solver", null).thread().pinned(1).lives(20, 25).runs(1);

    Run run = new Replay(node).until(31);

    assertThat(run.metrics().threads()).isEqualTo(2);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(15);
  }

  @Test
  void aPuThatGoesOfflineKeepsItsShareAndRaisesNothing() {
    var shrunk = new SimulatedNode("n1", 7);
    node.job().thread().pinned(7).runs(1);
    shrunk.job().thread().pinned(2).runs(1);
    var replay = new Replay(node);
    replay.until(21);

    Run run = replay.send(IntStream.rangeClosed(22, 41).mapToObj(shrunk::frame).toList());

    assertThat(run.findings()).isEmpty();
    assertThat(run.nodes().getFirst().pus())
        .filteredOn(pu -> pu.share() > 0)
        .extracting(Pu::pu, Pu::share)
        .containsExactly(tuple(2, 0.5), tuple(7, 0.5));
  }

  @Test
  void aNodeThatAJobLeavesAndComesBackToIsListedOnceAndOldStaysAreFolded() {
    int stays = 3 * JobNodes.MOST_ENDED;
    var head = new SimulatedNode("head", 8).runs("job", "ada", 1, 1, 1, 5 * stays + 1);
    for (int stay = 0; stay < stays; stay++) {
      node.runs("job", "ada", 2, 2, 5 * stay + 1, 5 * stay + 3);
    }
    var replay = new Replay(head, node);
    replay.until(5 * stays + 2);

    Run run = replay.send(List.of(node.frame(2), node.frame(3)));

    assertThat(run.metrics().cpuSeconds()).isEqualTo(5 * stays + 4 * stays);
    assertThat(run.metrics().nodes()).isEqualTo(2);
    assertThat(run.nodes()).extracting(Node::name).containsExactly("head", "n1");
    assertThat(run.nodes().getLast().metrics().threads())
        .isBetween(JobNodes.MOST_ENDED, 2 * JobNodes.MOST_ENDED + 2);
    assertThat(run.notes()).anyMatch(note -> note.contains("not listed"));
  }

  @Test
  void aLongJobsTimelineCoversAllOfItInFewPoints() {
    node.runs("job", "ada", 2, 2, 1, 9999);

    List<Moment> timeline = new Replay(node).until(3000).timeline();

    assertThat(timeline).hasSizeBetween(Timeline.MOST_POINTS / 2, Timeline.MOST_POINTS);
    assertThat(timeline).allMatch(moment -> moment.averageActiveThreads() != null);
    assertThat(timeline.getFirst().seconds()).isEqualTo(1);
    assertThat(timeline.getLast().seconds()).isGreaterThan(2970);
  }
}
