package io.pinwatch.findings;

import static io.pinwatch.run.ThreadCounter.MPI;
import static io.pinwatch.run.ThreadCounter.SLEEP_DISK;
import static io.pinwatch.testing.Replay.noAlarm;
import static io.pinwatch.testing.Replay.only;
import static io.pinwatch.testing.Replay.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.measure.Spreads;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.run.Cause;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.SimulatedThread;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Scheduler;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Ranks that all run at 100%, of which only samples tell the work from the waiting. */
class MpiRulesTest {
  private static final String OPEN_MPI = "OMPI_COMM_WORLD_SIZE=4";

  private final SimulatedNode node = new SimulatedNode("n1", 4);
  private final SimulatedJob job = node.job().under(Scheduler.SLURM).sampled();

  private static List<SimulatedThread> ranks(
      SimulatedJob job, String program, int first, double... useful) {
    job.with(sample -> sample.setDeclaredPus(useful.length));
    return IntStream.range(0, useful.length)
        .mapToObj(
            i ->
                job.process(100 * (i + 1), 1, program, first + i, OPEN_MPI, "SLURM_STEP_ID=3")
                    .loads("open-mpi")
                    .thread()
                    .pinned(i)
                    .runs(1)
                    .spends(1 - useful[i], MPI))
        .toList();
  }

  @Test
  void unevenWorkIsFoundThoughCpuTimeIsEven() {
    ranks(job, "solver", 0, 1, 0.1);

    Run run = new Replay(node).until(21);
    Finding finding = only(Cause.RANKS, run);
    assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(finding.summary()).contains("solver, step 3", "Rank 0");
    assertThat(finding.expectedSpeedup()).isCloseTo(1 / 0.55, within(0.01));
    assertThat(finding.wastedCoreSeconds()).isCloseTo(2 * 20 * 0.45, within(0.1));
    assertThat(run.metrics().loadBalance()).isEqualTo(1);
    assertThat(run.metrics().usefulLoadBalance()).isCloseTo(0.55, within(0.01));
    assertThat(run.metrics().parallelEfficiency()).isCloseTo(0.55, within(0.01));
    assertThat(CoreTime.of(run.metrics()).mpi()).isCloseTo(18, within(0.1));
    assertThat(run.timeline().getLast().coreTime().useful()).isCloseTo(1.1, within(0.01));
  }

  @Test
  void ranksOnTwoNodesAreCompared() {
    var other = new SimulatedNode("n2", 4);
    ranks(job, "solver", 0, 1, 1);
    ranks(other.job().under(Scheduler.SLURM).sampled(), "solver", 2, 0.2, 0.2);

    assertThat(only(Cause.NODES, node, other).expectedSpeedup()).isCloseTo(1 / 0.6, within(0.01));
  }

  @Test
  void aBalancedCodeIsLeftAlone() {
    ranks(job, "solver", 0, 0.85, 0.8, 0.9, 0.8);

    assertThat(quiet(node).metrics().communicationEfficiency()).isCloseTo(0.9, within(0.01));
  }

  @Test
  void chanceAmongManyRanksIsNoImbalance() {
    var random = new Random(1);
    var useful =
        IntStream.range(0, 1000)
            .mapToDouble(
                _ -> IntStream.range(0, 200).filter(_ -> random.nextDouble() < 0.35).count() / 20.0)
            .toArray();
    var peers =
        PeerSums.newBuilder()
            .setCpu(Spreads.of(1000, _ -> 10))
            .setUseful(Spreads.of(1000, rank -> useful[rank]))
            .setLife(10_000)
            .setSamples(200_000)
            .build();

    assertThat(Spreads.balance(peers.getUseful())).isLessThan(0.8);
    assertThat(UnevenPeers.of(peers, peers.getUseful(), 1000, Thresholds.DEFAULTS)).isNull();
  }

  @Test
  void aRankThatOnlyDealsOutWorkIsNoImbalance() {
    ranks(job, "solver", 0, 0, 1, 1);

    quiet(node);
  }

  @Test
  void besideOneOtherRankItIsOnlyInformation() {
    ranks(job, "solver", 0, 0, 1);

    only(Cause.RANKS, noAlarm(node));
  }

  @Test
  void lammpsHasNoSuchRankAndGetsItsOwnFix() {
    ranks(job, "lmp", 0, 0, 1);

    Finding finding = only(Cause.RANKS, new Replay(node).until(70));
    assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(finding.fix()).contains("`balance 1.0 shift");
  }

  @Test
  void progressThreadsAreNobodysPeers() {
    for (int rank = 0; rank < 2; rank++) {
      job.process(100 * (rank + 1), 1, "solver", rank, OPEN_MPI).thread().pinned(2 * rank).runs(1);
      job.thread().pinned(2 * rank + 1).runs(1).spends(1, MPI);
    }

    assertThat(quiet(node).metrics().usefulLoadBalance()).isEqualTo(1);
  }

  @Test
  void aCheckpointThatOneRankWritesAlertsNobody() {
    ranks(job, "solver", 0, 1, 1, 1, 1).stream()
        .skip(1)
        .forEach(rank -> rank.spends(30, 55, 1, MPI));

    noAlarm(node);
  }

  @Test
  void norDoesOneThatWaitsForItsDisk() {
    ranks(job, "solver", 0, 1, 1, 1).forEach(rank -> rank.spends(10, 90, 1, MPI));
    job.with(sample -> sample.setDeclaredPus(4))
        .process(400, 1, "solver", 3, OPEN_MPI, "SLURM_STEP_ID=3")
        .thread()
        .pinned(3)
        .during(1, 10, 1, 0)
        .during(10, 90, 0.15, 0)
        .sleepsOn(SLEEP_DISK);

    assertThat(new Replay(node).until(89).findings())
        .extracting(Finding::kind)
        .doesNotContain(Kind.OVERHEAD);
  }

  @Test
  void evenRanksThatMostlyWaitAreBoundByCommunication() {
    ranks(job, "solver", 0, 0.25, 0.25, 0.25, 0.25);

    Finding finding = only(Cause.COMMUNICATION, node);
    assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(finding.expectedSpeedup()).isCloseTo(4, within(0.01));
  }

  @Test
  void aBurstOfCommunicationAlertsNobody() {
    ranks(job, "solver", 0, 1, 1).forEach(rank -> rank.spends(40, 60, 0.9, MPI));

    noAlarm(node);
  }

  @Test
  void ranksThatAllWaitAreStalledAfterAMinute() {
    ranks(job, "solver", 0, 0, 0);
    var replay = new Replay(node);

    assertThat(replay.until(55).findings()).isEmpty();
    assertThat(only(Cause.STALLED, replay.until(71)).wastedCoreSeconds())
        .isCloseTo(140, within(1.0));
  }

  @Test
  void ranksThatPollAGpuAlertNobody() {
    ranks(job.with(sample -> sample.setHoldsGpu(true)), "solver", 0, 0.1, 0.1);

    assertThat(only(Cause.COMMUNICATION, noAlarm(node)).wastedCoreSeconds()).isNull();
  }

  @Test
  void aLauncherOfAnotherMakeIsNamed() {
    for (int rank = 0; rank < 4; rank++) {
      job.process(100 * (rank + 1), 1, "solver", rank, "MPI_LOCALNRANKS=4")
          .loads("open-mpi")
          .thread()
          .pinned(rank)
          .runs(1);
    }

    Finding finding = only(Cause.MPI_MISMATCH, node);
    assertThat(finding.expectedSpeedup()).isCloseTo(4, within(0.01));
    assertThat(finding.fix()).contains("`mpirun.openmpi`");
  }

  @Test
  void unlessTheRanksDoTalkToEachOther() {
    for (int rank = 0; rank < 4; rank++) {
      job.process(100 * (rank + 1), 1, "solver", rank, OPEN_MPI)
          .loads("mpich")
          .thread()
          .pinned(rank)
          .runs(1)
          .spends(0.1, MPI);
    }

    quiet(node);
  }

  @Test
  void withNoSamplesTheBalanceIsUnknownAndTheNoteSaysWhy() {
    var refused = new SimulatedNode("n1", 2);
    ranks(
        refused.job().with(sample -> sample.setUnsampledReason("the kernel refuses")),
        "solver",
        0,
        1,
        0.1);

    Run run = quiet(refused);
    assertThat(run.metrics().usefulLoadBalance()).isNull();
    assertThat(run.notes())
        .anyMatch(note -> note.startsWith(Run.NO_VERDICT) && note.contains("the kernel refuses"));
  }

  @Test
  void aTaskFarmsStatusStaysSmall() {
    for (int step = 0; step < 300; step++) {
      job.process(100 + step, 1, "task", 0, "SLURM_STEP_ID=" + step)
          .that(process -> process.setStep("s" + process.getPid()))
          .thread()
          .lives(1 + step / 4.0, 2 + step / 4.0)
          .on(step % 4)
          .runs(1);
    }
    var tracker = new NodeTracker();
    var jobs = new HashMap<String, JobOnNode>();
    for (int second = 1; second < 80; second++) {
      tracker
          .accept(node.frame(second), second * 1000L, jobs::get)
          .forEach(each -> jobs.put(each.key(), each));
    }

    ActivitySums whole = jobs.values().iterator().next().summary(Thresholds.DEFAULTS).getWhole();
    assertThat(whole.getCpu()).isCloseTo(300, within(0.01));
    assertThat(whole.getStepsList()).hasSize(SumMerger.MOST_STEPS);
    assertThat(whole.getWorkers()).isEqualTo(4);
  }
}
