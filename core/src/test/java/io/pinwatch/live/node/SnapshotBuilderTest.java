package io.pinwatch.live.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.SnapshotThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnapshotBuilderTest {
  private final SimulatedNode node = new SimulatedNode("n", 1024);
  private final SimulatedJob job = node.job();
  private final NodeTracker tracker = new NodeTracker();
  private final Map<String, JobOnNode> jobsOnNodes = new HashMap<>();

  @Test
  void oneComesEveryFiveSecondsAndTellsOnlyOfThose() throws IOException {
    job.thread().pinned(3).during(0, 7, 1, 0).during(7, 99, 0.25, 0.75);

    List<Snapshot> snapshots = play(0, 12);

    assertThat(snapshots).extracting(Snapshot::getSampledAt).containsExactly(2000L, 7000L, 12000L);
    SnapshotThreads last = tableOf(snapshots);
    assertThat(last.getCpuList()).containsExactly(250);
    assertThat(last.getWaitList()).containsExactly(750);
    assertThat(last.getCellPuList()).containsExactly(3);
    assertThat(last.getCellShareList()).containsExactly(250);
    assertThat(snapshots.getLast().getActiveThreads()).isEqualTo(0.25);
  }

  @Test
  void everyThreadHasANameOfItsOwnAndSleepersKeepTheirNumbers() throws IOException {
    job.process(100, 1, "solver", 3)
        .threads(3, (thread, i) -> thread.pinned(i).runs(i == 1 ? 0 : 1));
    job.process(200, 100, "child", 3).thread().pinned(4).runs(1);
    job.process(300, 1, "idle", null).thread().pinned(5).runs(0);
    job.process(400, 1, "helper", null).thread().pinned(6).runs(1);

    SnapshotThreads table = tableOf(play(0, 8));

    assertThat(table.getRanksList()).containsExactly("3", "3.1", "p0");
    assertThat(table.getRankList()).containsExactly(0, 0, 1, 2);
    assertThat(table.getNumberList()).containsExactly(0, 2, 0, 0);
  }

  @Test
  void aLargeJobKeepsItsBusiestThreadsAndCountsTheRest() throws IOException {
    job.threads(1000, (thread, i) -> thread.pinned(i).runs(i < 744 ? 0.5 : 1));

    List<Snapshot> snapshots = play(0, 8);

    assertThat(snapshots.getLast().getOmittedThreads()).isEqualTo(744);
    assertThat(tableOf(snapshots).getCpuList())
        .hasSize(SnapshotBuilder.MOST_THREADS)
        .containsOnly(1000);
    assertThat(snapshots.getLast().getSerializedSize()).isLessThan(4096);
  }

  @Test
  void occupancyCoversTheLastSecondsAndNoGapBetweenFrames() {
    job.thread().pinned(0).during(0, 10, 1, 0).during(10, 999, 0.5, 0);

    play(0, 22);
    NodeHealth health = tracker.health().getFirst();
    assertThat(health.occupancy().orElseThrow().applyAsDouble(health.pus().getFirst()))
        .isEqualTo(0.5);

    play(100, 100);
    assertThat(tracker.health().getFirst().occupancy()).isEmpty();
    play(50, 50);
    assertThat(tracker.health().getFirst().sampledAt()).isEqualTo(100_000);
  }

  private List<Snapshot> play(int from, int to) {
    var snapshots = new ArrayList<Snapshot>();
    for (int second = from; second <= to; second++) {
      for (JobOnNode jobOnNode :
          tracker.accept(node.frame(second), second * 1000L, jobsOnNodes::get)) {
        jobsOnNodes.put(jobOnNode.key(), jobOnNode);
        jobOnNode.dueSnapshot().ifPresent(snapshot -> snapshots.add(snapshot.build()));
      }
    }
    return snapshots;
  }

  private static SnapshotThreads tableOf(List<Snapshot> snapshots) throws IOException {
    return SnapshotThreads.parseFrom(snapshots.getLast().getTable());
  }
}
