package io.pinwatch.findings;

import static io.pinwatch.run.ThreadCounter.MPI;
import static io.pinwatch.run.ThreadCounter.OPENMP;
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
import io.pinwatch.testing.Topologies;
import io.pinwatch.wire.Scheduler;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Waste is what the fix gives back, and the fix stays within what the job was granted. */
class WasteTest {
  private static SimulatedJob alone(SimulatedNode node) {
    return node.job().sampled().with(sample -> sample.setOwnsAllocation(true));
  }

  private static void queue(SimulatedJob job, int threads, int pus) {
    double share = (double) pus / threads;
    job.threads(
        threads,
        (thread, index) -> thread.mask("0-" + (pus - 1)).on(index % pus).runs(share, 1 - share));
  }

  @ParameterizedTest
  @CsvSource({"4, INFO", "6, WARNING"})
  void aQueueForPusThatAllWorkWastesNothing(int threads, Severity severity) {
    var node = new SimulatedNode("n1", 2);
    queue(alone(node), threads, 2);

    Finding finding = only(Cause.TOO_MANY_THREADS, node);
    assertThat(finding.severity()).isEqualTo(severity);
    assertThat(finding.wastedCoreSeconds()).isNull();
  }

  @Test
  void anOpenMpRuntimeThatIsLoadedButNeverUsedMakesNoTeam() {
    var node = new SimulatedNode("n1", 2);
    alone(node)
        .process(100, 1, "ffmpeg", null)
        .loads("openmp")
        .threads(4, (thread, index) -> thread.on(index % 2).runs(0.45, 0.4));

    assertThat(only(Cause.TOO_MANY_THREADS, node).severity()).isEqualTo(Severity.INFO);
  }

  @Test
  void queueingRanksWasteWhatTheySpin() {
    var node = new SimulatedNode("n1", 2);
    SimulatedJob job = alone(node);
    for (int rank = 0; rank < 4; rank++) {
      job.process(100 + rank, 1, "solver", rank, "OMPI_COMM_WORLD_SIZE=4")
          .thread()
          .on(rank % 2)
          .runs(0.5, 0.5)
          .spends(0.6, MPI);
    }

    Finding finding = only(Cause.TOO_MANY_THREADS, node);
    assertThat(finding.expectedSpeedup()).isCloseTo(2.5, within(0.01));
    assertThat(finding.fix()).contains("`mpirun -np 2 --map-by ppr:2:node`");
  }

  @Test
  void aTeamWhoseSpinningIsUnknownGetsAWarning() {
    var node = new SimulatedNode("n1", 2);
    queue(node.job().process(100, 1, "solver", null, "OMP_NUM_THREADS=4"), 4, 2);

    assertThat(only(Cause.TOO_MANY_THREADS, node).severity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void whenTheCauseChangesNoSecondCountsTwice() {
    var node = new SimulatedNode("n1", 2);
    SimulatedJob job = alone(node);
    var threads =
        IntStream.range(0, 8)
            .mapToObj(
                _ -> job.thread().pinned(0).during(1, 8, 0.125, 0.875).during(8, 99, 0.25, 0.75))
            .toList();
    var replay = new Replay(node);
    replay.until(8);
    threads.forEach(thread -> thread.mask("0-1"));

    assertThat(replay.until(30).findings().stream().mapToDouble(Finding::wasteOrZero).sum())
        .isCloseTo(7, within(0.1));
  }

  @Test
  void allFindingsTogetherClaimNoMoreThanWasLost() {
    var node = new SimulatedNode("n1", 4);
    SimulatedJob job = alone(node);
    job.process(100, 1, "solver", 0)
        .threads(2, (thread, index) -> thread.pinned(index).runs(1).spends(0.9 * index, OPENMP));
    job.process(200, 1, "solver", 1)
        .threads(2, (thread, index) -> thread.pinned(2 + index).runs(1));

    Run run = new Replay(node).until(31);
    assertThat(run.findings().stream().mapToDouble(Finding::wasteOrZero).sum())
        .isCloseTo(
            run.metrics().allocatedCoreSeconds() - run.metrics().usefulSeconds(), within(0.01));
  }

  @Test
  void aJobThatSharesALargeMachineIsChargedOnlyForTheCoresThatItCouldUse() {
    var node = new SimulatedNode("n1", 128);
    node.job().sampled().threads(2, (thread, _) -> thread.pinned(0).runs(0.5, 0.5));

    assertThat(only(Cause.NARROW_MASK, new Replay(node).until(21)).wastedCoreSeconds())
        .isCloseTo(20, within(0.1));
  }

  @Test
  void aShortRunIsJudgedWhereThatIsPlainAndOtherwiseNotCalledHealthy() {
    Run stacked = new Replay(new SimulatedNode("n1", 4).runs("job", "ada", 4, 1, 1, 3)).until(4);
    Run fitting = new Replay(new SimulatedNode("n1", 4).runs("job", "ada", 4, 4, 1, 3)).until(4);

    only(Cause.NARROW_MASK, stacked);
    assertThat(fitting.notes())
        .anyMatch(note -> note.startsWith(Run.NO_VERDICT) && note.contains("too short"));
  }

  @Test
  void staysOnOneNodeThatFollowOneAnotherHaveTheSameWorkers() {
    var node =
        new SimulatedNode("n1", 2).runs("job", "ada", 2, 2, 1, 10).runs("job", "ada", 2, 2, 20, 30);

    assertThat(new Replay(node).until(31).metrics().workers()).isEqualTo(2);
  }

  @Test
  void threadsThatFollowOneAnotherFillOneCore() {
    var node = new SimulatedNode("n1", 2);
    node.job()
        .under(Scheduler.SLURM)
        .process(100, 1, "bwa", null)
        .threads(30, (thread, index) -> thread.lives(1 + 2.7 * index, 3.71 + 2.7 * index).runs(1));

    Run run = new Replay(node).until(80);
    assertThat(run.metrics().workers()).isEqualTo(1);
    assertThat(only(Cause.TOO_FEW_THREADS, run).fix()).contains("`-t 2`");
  }

  @ParameterizedTest
  @CsvSource({"LSF, true", "LSF, false", "PBS, false", "FLUX, false"})
  void noIdleCoresAreJudgedWhereTheGrantIsUnknown(Scheduler scheduler, boolean saidSo) {
    var node = new SimulatedNode("n1", 8);
    node.job().under(scheduler).with(sample -> sample.setGrantUnknown(saidSo)).thread().runs(1);

    assertThat(quiet(node).metrics().allocatedCoreSeconds()).isEqualTo(89);
  }

  @Test
  void aVictimIsNotSentToPusThatMayBeAnothers() {
    var node = new SimulatedNode("n1", 8).neighbour(0, 0.5);
    node.job()
        .under(Scheduler.SLURM)
        .with(sample -> sample.setDeclaredPus(1))
        .thread()
        .pinned(0)
        .runs(0.5, 0.5);

    assertThat(only(Cause.NEIGHBOUR, node).fix()).contains("--exclusive").doesNotContain("taskset");
  }

  @Test
  void aJobOutsideItsGrantTrespasses() {
    var node = new SimulatedNode("n1", 8);
    node.job()
        .under(Scheduler.SLURM)
        .with(sample -> sample.setAllocation("0").setDeclaredPus(1))
        .thread()
        .pinned(3)
        .runs(1);

    assertThat(only(Cause.TRESPASS, node).summary()).contains("granted PU 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SLURM | 1 | `--ntasks=2 --cpus-per-task=2`",
        "SLURM | 2 | `--ntasks=2 --cpus-per-task=1`",
        "PBS | 2 | `-l select=1:ncpus=2:mpiprocs=2:ompthreads=1`"
      })
  void aRequestCountsCpusAsItsSchedulerDoes(Scheduler scheduler, int pusPerCpu, String request) {
    var node = new SimulatedNode("n1", Topologies.of(1, 8, 2, ""));
    SimulatedJob job =
        node.job()
            .under(scheduler)
            .with(sample -> sample.setDeclaredPus(16).setPusPerCpu(pusPerCpu));
    IntStream.range(0, 2)
        .forEach(rank -> job.process(100 + rank, 1, "solver", rank).thread().pinned(rank).runs(1));

    Finding finding = only(Cause.TOO_FEW_THREADS, new Replay(node).until(70));
    assertThat(finding.summary()).contains("2 of its 8 cores");
    assertThat(finding.fix()).contains(request);
  }

  @Test
  void noRequestIsLargerThanTheNode() {
    var node = new SimulatedNode("n1", 4);
    queue(node.job().under(Scheduler.SLURM).with(sample -> sample.setAllocation("0-1")), 64, 2);

    assertThat(only(Cause.TOO_MANY_THREADS, node).fix()).endsWith("--cpus-per-task=4`.");
  }

  @ParameterizedTest
  @CsvSource({
    "server, go, GOMAXPROCS=2",
    "java, jvm, -XX:ActiveProcessorCount=2",
    "ffmpeg, openmp, -threads 2",
    "gmx, openmp, -ntomp 2",
    "python3, pytorch, torch.set_num_threads(2)",
    "samtools, none, -@ 2"
  })
  void aFixIsInTheProgramsOwnWords(String name, String runtime, String setting) {
    var node = new SimulatedNode("n1", 2);
    queue(alone(node).process(100, 1, name, null).loads(runtime), 8, 2);

    assertThat(only(Cause.TOO_MANY_THREADS, node).fix()).contains("`" + setting + "`");
  }

  @Test
  void tooManyProcessesAreLimitedByWhatStartsThem() {
    var node = new SimulatedNode("n1", 2);
    SimulatedJob job = alone(node);
    job.process(10, 1, "make", null).thread();
    IntStream.range(0, 8)
        .forEach(i -> job.process(100 + i, 10, "cc1", null).thread().on(i % 2).runs(0.25, 0.75));

    assertThat(only(Cause.TOO_MANY_THREADS, node).fix()).contains("`make -j2`");
  }
}
