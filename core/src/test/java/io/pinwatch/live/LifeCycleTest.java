package io.pinwatch.live;

import static io.pinwatch.testing.Replay.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.PuBusy;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.live.node.ThreadTotals;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifeCycleTest {
  private final SimulatedNode node = new SimulatedNode("n1", 8);
  private final Replay replay = new Replay(node);

  @Test
  void aFindingOpensAfterThreeSecondsAndClosesFiveAfterItsCause() {
    node.job()
        .threads(
            4, (thread, _) -> thread.pinned(0).during(1, 20, 0.25, 0.75).during(20, 99, 0.05, 0));

    assertThat(replay.until(4).findings()).isEmpty();
    assertThat(only(Cause.NARROW_MASK, replay.until(5)).openedSeconds()).isEqualTo(4);
    assertThat(only(Cause.NARROW_MASK, replay.until(24)).closedSeconds()).isNull();
    assertThat(only(Cause.NARROW_MASK, replay.until(25)).closedSeconds()).isEqualTo(24);
  }

  @Test
  void whileItIsOpenItsSeverityOnlyRises() {
    node.job()
        .threads(
            3,
            (thread, index) ->
                thread
                    .mask("0-1")
                    .on(index % 2)
                    .during(1, 20, 0.66, 0.34)
                    .during(20, 40, 0.4, 0.6)
                    .during(40, 99, 0.66, 0.34));

    assertThat(only(Cause.NARROW_MASK, replay.until(19)).severity()).isEqualTo(Severity.WARNING);
    assertThat(only(Cause.NARROW_MASK, replay.until(39)).severity()).isEqualTo(Severity.CRITICAL);
    assertThat(only(Cause.NARROW_MASK, replay.until(70)).severity()).isEqualTo(Severity.CRITICAL);
  }

  @Test
  void theEndOfAJobClosesItsFindingsAndKeepsThem() {
    node.runs("job", "ada", 4, 1, 1, 11);

    Run run = replay.until(12);

    assertThat(run.job().state()).isEqualTo(Job.State.ENDED);
    assertThat(run.rolling()).isNull();
    assertThat(only(Cause.NARROW_MASK, run).closedSeconds()).isEqualTo(10);
  }

  @Test
  void aJobEndsWithItsLastNodeAndSilenceEndsNone() {
    var second = new SimulatedNode("n2", 8).runs("job", "ada", 2, 2, 1, 30);
    var both = new Replay(node.runs("job", "ada", 2, 2, 1, 5), second);

    assertThat(both.until(20).job().state()).isEqualTo(Job.State.RUNNING);
    assertThat(both.send(List.of(node.frame(5000))).job().state()).isEqualTo(Job.State.RUNNING);
    Run run = both.until(31);

    assertThat(run.job().state()).isEqualTo(Job.State.ENDED);
    assertThat(run.metrics().nodes()).isEqualTo(2);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(2 * 4 + 2 * 29);
  }

  @Test
  void aJobThatIsOlderThanItsCollectorHasItsTotalsButNoInventedRate() {
    node.runs("job", "ada", 2, 2, 1, 9000);

    assertThat(replay.send(List.of(node.frame(1001))).rolling()).isNull();
    Run run = replay.send(List.of(node.frame(1002)));

    assertThat(run.metrics().cpuSeconds()).isEqualTo(2 * 1001);
    assertThat(run.rolling().averageActiveThreads()).isEqualTo(2);
  }

  @Test
  void aRestartedCollectorContinuesTheJobAlthoughItDatesItLater() {
    node.runs("job", "ada", 2, 2, 1, 99);
    replay.until(10);
    Frame.Builder restarted = node.frame(14).toBuilder().setCollectorStart(13_000);
    restarted.getJobsBuilder(0).setSince(3000).setCpu(0);

    Run run = replay.send(List.of(restarted.build()));

    assertThat(run.nodes()).hasSize(1);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(2 * 13);
  }

  @Test
  void aRebootEndsTheJobAndItsLateFramesDoNotReviveIt() {
    node.runs("job", "ada", 2, 2, 1, 99);
    replay.until(10);
    Frame rebooted = node.frame(0).toBuilder().setBootId("next").setNumber(60).build();

    Run run = replay.send(List.of(rebooted, node.frame(11)));

    assertThat(run.job().state()).isEqualTo(Job.State.ENDED);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(2 * 10);
  }

  @Test
  void aPuCounterThatStepsBackInventsNoNeighbour() {
    node.job().thread().pinned(0).runs(0.5, 0.5);
    List<Frame> frames =
        IntStream.range(0, 20)
            .mapToObj(
                second ->
                    node.frame(second).toBuilder()
                        .setPuBusy(PuBusy.encode(8, _ -> 9000 - 10 * second))
                        .build())
            .toList();

    assertThat(replay.send(frames).findings()).isEmpty();
  }

  @Test
  void manyEndedThreadsAreFoldedIntoExactTotals() {
    int threads = 3 * ThreadTotals.MOST_ENDED;
    node.job("job", "ada", 1, 61)
        .threads(
            threads,
            (thread, index) ->
                thread.on(index % 8).lives(1 + index * 0.002, 1.01 + index * 0.002).runs(1));
    replay.until(62);

    Run run = replay.send(List.of(node.frame(3), node.frame(4)));

    assertThat(run.metrics().threads()).isEqualTo(threads);
    assertThat(run.metrics().cpuSeconds()).isCloseTo(threads * 0.01, within(1e-6));
    assertThat(run.nodes().getFirst().processes().getFirst().threads().size()).isLessThan(threads);
    assertThat(run.notes()).anyMatch(note -> note.contains("not listed"));
  }

  @Test
  void storedStateGoesOnWhereItStopped() {
    node.job()
        .traced()
        .threads(4, (thread, _) -> thread.pinned(0).runs(0.25, 0.75))
        .threads(1, (thread, _) -> thread.on(2).hops(3, 4).runs(0.05));
    var tracker = new NodeTracker();
    var job = new JobTracker(Thresholds.DEFAULTS);
    var jobsOnNodes = new HashMap<String, JobOnNode>();
    for (int second = 0; second <= 30; second++) {
      for (JobOnNode jobOnNode :
          tracker.accept(node.frame(second), second * 1000L, jobsOnNodes::get)) {
        jobsOnNodes.put(jobOnNode.key(), jobOnNode);
        job.accept(jobOnNode.summary(Thresholds.DEFAULTS));
      }
      if (second == 10) {
        tracker = NodeTracker.parse(tracker.toBytes());
        job = JobTracker.parse(job.toBytes(), Thresholds.DEFAULTS);
        jobsOnNodes.replaceAll((_, jobOnNode) -> JobOnNode.parse(jobOnNode.toBytes()));
      }
    }

    Run restored = RunAssembler.of(job, "job", List.copyOf(jobsOnNodes.values()), 30_000);

    assertThat(restored.withTimeline(List.of()))
        .isEqualTo(replay.until(30).withTimeline(List.of()));
    assertThat(restored.timeline()).hasSize(29);
  }

  @Test
  void stateOfANewerFormatIsRefused() {
    assertThatThrownBy(() -> JobOnNode.parse(new byte[] {2}))
        .hasMessageContaining("newer Pinwatch");
  }
}
