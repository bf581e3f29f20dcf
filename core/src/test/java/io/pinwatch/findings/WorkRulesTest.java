package io.pinwatch.findings;

import static io.pinwatch.testing.Replay.only;
import static io.pinwatch.testing.Replay.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.SimulatedThread;
import io.pinwatch.testing.Topologies;
import io.pinwatch.wire.Scheduler;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Imbalance, low activity and idle allocations. */
class WorkRulesTest {
  private final SimulatedNode node = new SimulatedNode("n1", 8);

  private static SimulatedNode nodeWithRanks(int number, double... loads) {
    var node = new SimulatedNode("n" + number, loads.length);
    SimulatedJob job = node.job().under(Scheduler.SLURM);
    for (int i = 0; i < loads.length; i++) {
      job.process(100 + i, 1, "solver", number * loads.length + i, "SLURM_STEP_ID=0")
          .thread()
          .pinned(i)
          .runs(loads[i]);
    }
    return node;
  }

  @Test
  void likeNamedThreadsWithUnevenWorkAreImbalanced() {
    node.job()
        .threads(
            2,
            (thread, index) ->
                thread.named("worker-" + index).pinned(index).runs(index == 0 ? 1 : 0.3));

    Run run = new Replay(node).until(21);

    assertThat(only(Cause.THREADS, run).wastedCoreSeconds()).isCloseTo(0.7 * 20, within(0.1));
    assertThat(run.metrics().loadBalance()).isCloseTo(0.65, within(1e-9));
  }

  @Test
  void imbalanceInLongStepsIsFoundAndStaysOpen() {
    SimulatedJob job = node.job();
    job.thread().pinned(0).runs(1);
    SimulatedThread early = job.thread().pinned(1);
    IntStream.range(0, 12).forEach(step -> early.during(1 + 8 * step, 3.4 + 8 * step, 1, 0));

    assertThat(only(Cause.THREADS, new Replay(node).until(80)).closedSeconds()).isNull();
  }

  @Test
  void unevenRanksAreFoundAcrossNodes() {
    Finding finding = only(Cause.RANKS, nodeWithRanks(0, 0.5, 0.6), nodeWithRanks(1, 0.3, 1));

    assertThat(finding.summary()).contains("4 ranks", "60%", "Rank 3, on node n1,");
    assertThat(finding.busiestNode()).isEqualTo("n1");
    assertThat(
            only(Cause.RANKS, nodeWithRanks(0, 1, 0.3), nodeWithRanks(1, 0.6, 0.5)).busiestNode())
        .isNull();
  }

  @Test
  void oneSlowNodeAmongManyIsFound() {
    var nodes =
        IntStream.range(0, 50)
            .mapToObj(n -> n == 7 ? nodeWithRanks(n, 1, 1) : nodeWithRanks(n, 0.6, 0.6));

    Finding finding = only(Cause.NODES, nodes.toArray(SimulatedNode[]::new));
    assertThat(finding.busiestNode()).isEqualTo("n7");
    assertThat(finding.fix()).contains("`srun --distribution=cyclic`");
  }

  @Test
  void aPipelinesStagesAreNobodysPeers() {
    SimulatedJob job = node.job();
    job.process(100, 1, "xz", null).thread().on(0).runs(1);
    job.process(200, 1, "sort", null).thread().on(1).hops(3, 100).runs(0.6);
    job.process(300, 1, "sort", null).thread().on(2).runs(0.15);

    assertThat(quiet(node).metrics().loadBalance()).isNull();
  }

  @Test
  void aTrainingLoopsLoadersAreNobodysPeers() {
    SimulatedJob job = node.job();
    for (int rank = 0; rank < 2; rank++) {
      int pid = 100 * (rank + 1);
      int pu = 4 * rank;
      job.process(pid, 1, "python3", rank, "TORCHELASTIC_RUN_ID=x")
          .threads(2, (thread, index) -> thread.on(pu + index).runs(index == 0 ? 1 : 0.2));
      job.process(pid + 10, pid, "python3", rank, "TORCHELASTIC_RUN_ID=x")
          .thread()
          .on(pu + 2)
          .runs(0.5);
      job.process(pid + 20, pid, "python3", rank, "TORCHELASTIC_RUN_ID=x")
          .thread()
          .on(pu + 3)
          .runs(0.15);
    }

    assertThat(quiet(node).metrics().loadBalance()).isEqualTo(1);
  }

  @Test
  void sleepingHelpersAreNoWorkers() {
    node.job()
        .threads(2, (thread, index) -> thread.pinned(index).runs(1))
        .threads(30, (thread, _) -> thread.runs(0.005));

    assertThat(quiet(node).metrics().workers()).isEqualTo(2);
  }

  @Test
  void aSerialStartAndASerialEndRaiseNothing() {
    SimulatedJob job = node.job();
    job.thread().pinned(0).runs(1);
    job.threads(7, (thread, index) -> thread.pinned(index + 1).during(20.5, 50.5, 1, 0));

    quiet(node);
  }

  @Test
  void shortThreadsBesideALongOneAreNotItsPeers() {
    SimulatedJob job = node.job();
    job.thread().pinned(0).runs(1);
    job.threads(
        60, (thread, index) -> thread.pinned(1).lives(1 + 1.5 * index, 2.5 + 1.5 * index).runs(1));

    quiet(node);
  }

  @Test
  void besideAGpuUnevenThreadsAreOnlyInformation() {
    node.job()
        .with(sample -> sample.setHoldsGpu(true))
        .threads(2, (thread, index) -> thread.pinned(index).runs(index == 0 ? 1 : 0.3));

    assertThat(only(Cause.THREADS, node).severity()).isEqualTo(Severity.INFO);
  }

  @Test
  void aBatchJobWhoseThreadsMostlySleepIsBlocked() {
    node.job()
        .under(Scheduler.SLURM)
        .threads(8, (thread, index) -> thread.pinned(index).runs(0.25));

    assertThat(only(Cause.BLOCKED, new Replay(node).until(90)).summary())
        .contains("8 threads", "25%");
  }

  @Test
  void aServiceMaySleep() {
    node.job().threads(8, (thread, index) -> thread.pinned(index).runs(0.25));

    quiet(node);
  }

  @Test
  void aLateStartIsToldWhenTheJobEnds() {
    SimulatedJob job = node.job("job", "ada", 1, 81).under(Scheduler.SLURM);
    job.thread().pinned(0).runs(1);
    job.threads(7, (thread, index) -> thread.pinned(index + 1).lives(51, 81).runs(1));
    var replay = new Replay(node);

    assertThat(replay.until(80).findings()).isEmpty();
    assertThat(only(Cause.LATE_START, replay.until(82)).wastedCoreSeconds())
        .isCloseTo(7 * 50, within(1.0));
  }

  @Test
  void oneThreadOnEightCoresIsIdleAfterAMinute() {
    node.job().under(Scheduler.SLURM).thread().runs(1);
    var replay = new Replay(node);

    assertThat(replay.until(58).findings()).isEmpty();
    assertThat(only(Cause.TOO_FEW_THREADS, replay.until(64)).fix())
        .contains("OMP_NUM_THREADS=8", "`--ntasks=1 --cpus-per-task=1`");
  }

  @Test
  void aSuspendedJobIsNotBlamedForItsCoresButOneThatHangsIs() {
    var job =
        node.job()
            .under(Scheduler.SLURM)
            .threads(8, (thread, index) -> thread.pinned(index).during(1, 20, 1, 0));
    var replay = new Replay(node);
    replay.until(20);

    job.with(sample -> sample.setSuspended(true));
    Run suspended = replay.until(200);
    assertThat(suspended.findings()).isEmpty();
    assertThat(suspended.notes()).anyMatch(note -> note.contains("suspended"));

    job.with(sample -> sample.setSuspended(false));
    assertThat(replay.until(255).findings()).isEmpty();
    Run hanging = replay.until(265);
    assertThat(only(Cause.TOO_FEW_THREADS, hanging).fix()).contains("hangs");
    assertThat(hanging.notes()).noneMatch(note -> note.contains("suspended"));
  }

  @Test
  void aProgramOnTheFirstOfFourNodesLeavesNodesIdle() {
    node.job()
        .under(Scheduler.SLURM)
        .with(sample -> sample.setDeclaredNodes(4))
        .threads(8, (thread, index) -> thread.pinned(index).runs(1));

    assertThat(only(Cause.IDLE_NODES, new Replay(node).until(70)).fix())
        .contains("`sbatch --nodes=1`");
  }

  @Test
  void nodesWithoutACollectorAreNotCalledIdle() {
    SimulatedJob job = node.job().under(Scheduler.SLURM).with(sample -> sample.setDeclaredNodes(4));
    job.process(100, 1, "solver", 0, "SLURM_STEP_ID=0")
        .threads(8, (thread, index) -> thread.pinned(index).runs(1));

    quiet(node);
  }

  @Test
  void oneThreadOnEachCoreFillsAnSmtAllocation() {
    var smt = new SimulatedNode("n1", Topologies.of(1, 8, 2, ""));
    smt.job().under(Scheduler.SLURM).threads(8, (thread, index) -> thread.pinned(index).runs(1));

    quiet(smt);
  }

  @Test
  void aJobOfNoSchedulerOwesNothingToItsMachine() {
    node.job().thread().runs(1);

    quiet(node);
  }

  @Test
  void loadersThatOutworkTheirRankDoNotStandForIt() {
    SimulatedJob job = node.job();
    for (int rank = 0; rank < 2; rank++) {
      int pid = 100 * (rank + 1);
      job.process(pid, 1, "python3", rank, "TORCHELASTIC_RUN_ID=x").thread().on(rank).runs(0.4);
      job.process(pid + 1, pid, "loader", rank, "TORCHELASTIC_RUN_ID=x")
          .thread()
          .on(2 + rank)
          .hops(4 + rank, 40)
          .runs(rank == 0 ? 1 : 0.55);
    }

    quiet(node);
  }

  @Test
  void aMainThreadThatFeedsItsWorkersIsNotTheirPeerNorIsAnotherPool() {
    node.job()
        .threads(3, (thread, index) -> thread.pinned(index).runs(index == 0 ? 0.15 : 1))
        .threads(
            4,
            (thread, index) ->
                thread
                    .named("pool-" + index / 2 + "-thread-" + index)
                    .pinned(3 + index)
                    .runs(index < 2 ? 1 : 0.3));

    quiet(node);
  }

  @Test
  void aLargeRestingPoolThatFillsItsCoresIsNotBlocked() {
    node.job()
        .under(Scheduler.SLURM)
        .threads(32, (thread, index) -> thread.on(index % 8).runs(0.15));

    quiet(node);
  }

  @Test
  void readingInputAtTheStartAlertsNobody() {
    node.job("job", "ada", 1, 100)
        .under(Scheduler.SLURM)
        .threads(
            8, (thread, index) -> thread.pinned(index).during(1, 30, 0.2, 0).during(30, 100, 1, 0));

    assertThat(only(Cause.BLOCKED, new Replay(node).until(101)).severity())
        .isEqualTo(Severity.INFO);
  }

  @Test
  void aShortJobThatWasBlockedThroughoutIsToldAtItsEnd() {
    node.job("job", "ada", 1, 9)
        .under(Scheduler.SLURM)
        .threads(8, (thread, index) -> thread.pinned(index).runs(0.2));

    assertThat(only(Cause.BLOCKED, node).severity()).isEqualTo(Severity.CRITICAL);
  }
}
