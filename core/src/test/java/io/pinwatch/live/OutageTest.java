package io.pinwatch.live;

import static io.pinwatch.testing.Replay.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Moment;
import io.pinwatch.run.Placement;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.Scheduler;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nodes fall silent, and their spools deliver the missing frames after the live ones. */
class OutageTest {
  private final SimulatedNode node = new SimulatedNode("n1", 8);
  private final Replay replay = new Replay(node);

  private static List<Frame> frames(SimulatedNode node, int from, int to) {
    return IntStream.rangeClosed(from, to).mapToObj(node::frame).toList();
  }

  private static long momentsBetween(Run run, double from, double to) {
    return run.timeline().stream()
        .filter(moment -> moment.averageActiveThreads() != null)
        .filter(moment -> moment.seconds() > from && moment.seconds() < to)
        .count();
  }

  @Test
  void lateFramesFillInTheTimelineAndAClosedFindingOnce() {
    node.job()
        .threads(
            4,
            (thread, _) ->
                thread
                    .pinned(0)
                    .during(1, 30, 0.05, 0)
                    .during(30, 60, 0.25, 0.75)
                    .during(60, 999, 0.05, 0));
    Run unbroken = new Replay(node).until(105);
    replay.until(20);
    Run before = replay.send(frames(node, 100, 105));

    Run during = replay.send(frames(node, 21, 50));
    Run after = replay.send(frames(node, 51, 99));

    assertThat(before.findings()).isEmpty();
    assertThat(momentsBetween(before, 21, 98)).isZero();
    assertThat(only(Cause.NARROW_MASK, during).closedSeconds()).isNotNull();
    assertThat(after.findings()).isEqualTo(unbroken.findings()).hasSize(1);
    assertThat(momentsBetween(after, 21, 98)).isEqualTo(momentsBetween(unbroken, 21, 98));
    assertThat(replay.send(frames(node, 1, 99)).findings()).isEqualTo(after.findings());
  }

  @Test
  void aFindingThatOutlastsTheOutageStaysOneAndGainsItsWaste() {
    node.runs("job", "ada", 4, 1, 1, 999);
    Finding unbroken = only(Cause.NARROW_MASK, new Replay(node).until(105));
    replay.until(20);
    replay.send(frames(node, 100, 105));

    Finding filled = only(Cause.NARROW_MASK, replay.send(frames(node, 21, 99)));

    assertThat(filled.openedSeconds()).isEqualTo(unbroken.openedSeconds());
    assertThat(filled.closedSeconds()).isNull();
    assertThat(filled.wastedCoreSeconds()).isCloseTo(unbroken.wastedCoreSeconds(), within(10.0));
  }

  @Test
  void aSilenceBreaksTheTimelineUntilLateFramesFillItIn() {
    node.runs("job", "ada", 2, 2, 1, 999);
    replay.until(20);

    assertThat(replay.send(frames(node, 100, 105)).timeline())
        .filteredOn(moment -> moment.averageActiveThreads() == null)
        .containsExactly(Moment.unknown(20));
    assertThat(replay.send(frames(node, 21, 99)).timeline())
        .allMatch(moment -> moment.averageActiveThreads() != null);
  }

  @Test
  void aJobThatLivedOnlyDuringTheOutageGetsItsHistory() {
    node.runs("job", "ada", 4, 1, 30, 60);
    replay.until(20);
    replay.send(frames(node, 100, 100));

    Run run = replay.send(frames(node, 21, 99));

    assertThat(run.job().state()).isEqualTo(Job.State.ENDED);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(30);
    assertThat(only(Cause.NARROW_MASK, run).closedSeconds()).isEqualTo(30);
    assertThat(run.timeline()).hasSize(30);
  }

  @Test
  void timePerPuIsAGuessUntilTheLateFramesTellIt() {
    var elsewhere = new SimulatedNode("n1", 8);
    node.job().traced().thread().pinned(0).runs(1);
    elsewhere.job().traced().thread().pinned(5).runs(1);
    replay.until(101);
    Run guessed = replay.send(frames(node, 301, 501));

    Run told = replay.send(frames(elsewhere, 102, 300));

    assertThat(guessed.placement()).isEqualTo(Placement.SAMPLED);
    assertThat(guessed.nodes().getFirst().pus().get(5).share()).isZero();
    assertThat(told.placement()).isEqualTo(Placement.EXACT);
    assertThat(told.nodes().getFirst().pus().get(5).share()).isCloseTo(0.4, within(0.005));
  }

  @Test
  void oneNodesLateFramesDoNotMakeTheOthersLookIdle() {
    var other = new SimulatedNode("n2", 8);
    node.job().under(Scheduler.SLURM).thread().pinned(0).runs(1);
    other.job().under(Scheduler.SLURM).threads(8, (thread, index) -> thread.pinned(index).runs(1));
    var both = new Replay(node, other);
    both.until(5);
    both.send(frames(other, 6, 200));
    both.send(frames(node, 199, 200));

    Run run = both.send(frames(node, 6, 198));

    assertThat(run.findings()).isEmpty();
    assertThat(run.timeline())
        .hasSizeGreaterThan(190)
        .allSatisfy(moment -> assertThat(moment.averageActiveThreads()).isEqualTo(9));
  }

  @Test
  void aSilentNodeIsNamedUntilItSpeaksAgain() {
    var other = new SimulatedNode("n2", 8).runs("job", "ada", 2, 2, 1, 999);
    var both = new Replay(node.runs("job", "ada", 2, 2, 1, 999), other);
    both.until(10);

    assertThat(both.send(frames(other, 11, 70)).job().silentNodes()).isNull();
    Run run = both.send(frames(other, 71, 72));

    assertThat(run.job().state()).isEqualTo(Job.State.RUNNING);
    assertThat(run.job().silentNodes()).isEqualTo(1);
    assertThat(run.notes()).anyMatch(note -> note.contains("for over a minute from n1."));
    assertThat(run.nodes()).extracting(each -> each.rolling() != null).containsExactly(false, true);
    assertThat(both.send(frames(node, 72, 72)).job().silentNodes()).isNull();
  }
}
