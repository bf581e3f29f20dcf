package io.pinwatch.findings;

import static io.pinwatch.testing.Replay.only;
import static io.pinwatch.testing.Replay.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.Topologies;
import io.pinwatch.wire.Scheduler;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OversubscriptionTest {
  private static final String OPEN_MPI = "OMPI_COMM_WORLD_SIZE=2";

  private final SimulatedNode node = new SimulatedNode("n1", 64);

  private static void stack(SimulatedJob job, int threads, int pu) {
    job.threads(threads, (thread, _) -> thread.pinned(pu).runs(1.0 / threads, 1 - 1.0 / threads));
  }

  @Test
  void ranksBoundToOneCoreEachHaveNarrowMasks() {
    SimulatedJob job = node.job();
    job.process(10, 1, "mpirun", null).thread();
    stack(job.process(100, 10, "solver", 0, OPEN_MPI), 8, 0);
    stack(job.process(200, 10, "solver", 1, OPEN_MPI), 8, 1);

    Finding finding = only(Cause.NARROW_MASK, node);

    assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(finding.summary())
        .contains("16 threads of 2 processes", "PUs 0-1", "88%", "62 of its 64");
    assertThat(finding.fix()).contains("`mpirun --map-by slot:PE=8 --bind-to core`");
    assertThat(finding.wastedCoreSeconds()).isCloseTo(14 * 18, within(14.0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SLURM_STEP_ID=0 | `srun --cpus-per-task=4 --cpu-bind=cores`",
        "MPI_LOCALNRANKS=1 | `mpiexec -bind-to core:4`",
        "MPI_LOCALNRANKS=1 I_MPI_ROOT=/opt | `I_MPI_PIN_DOMAIN=4:compact`",
        "SLURM_STEP_ID=0 OMPI_COMM_WORLD_SIZE=1 | `mpirun --map-by slot:PE=4",
        "OMP_PROC_BIND=true | `unset OMP_PROC_BIND OMP_PLACES`",
        "OMP_PROC_BIND=primary OMPI_COMM_WORLD_SIZE=1 | OMP_PROC_BIND=spread`",
        "GOMP_CPU_AFFINITY=0 | `unset GOMP_CPU_AFFINITY`",
        "MKL_NUM_THREADS=4 | `taskset -c 0-63`"
      })
  void theFixIsInTheLaunchersWords(String variables, String fix) {
    stack(node.job().process(100, 1, "solver", null, variables.split(" ", -1)), 4, 0);

    assertThat(only(Cause.NARROW_MASK, node).fix()).contains(fix);
  }

  @Test
  void oneStackedRankAmongManyHealthyOnesIsFound() {
    SimulatedJob job = node.job();
    stack(job.process(100, 1, "solver", 0, OPEN_MPI), 4, 0);
    for (int rank = 1; rank < 12; rank++) {
      int first = 4 * rank;
      job.process(100 + 10 * rank, 1, "solver", rank, OPEN_MPI)
          .threads(4, (thread, index) -> thread.pinned(first + index).runs(1));
    }

    assertThat(only(Cause.NARROW_MASK, node).summary())
        .contains("4 threads of rank 0 (solver) share PU 0");
  }

  @ParameterizedTest
  @CsvSource({"0, NARROW_MASK", "0-63, OVERLAP"})
  void childrenOnOnePuOverlapUnlessTheyInheritedTheirMask(String parentMask, Cause cause) {
    SimulatedJob job = node.job();
    job.process(10, 1, "sh", null).thread().mask(parentMask);
    job.process(100, 10, "solver", null).thread().pinned(0).runs(0.5, 0.5);
    job.process(200, 10, "solver", null).thread().pinned(0).runs(0.5, 0.5);

    only(cause, node);
  }

  @Test
  void aBlasPoolInEachProcessIsTooManyThreads() {
    SimulatedJob job = node.job().with(sample -> sample.setAllocation("0-7"));
    for (int process = 1; process <= 4; process++) {
      job.process(100 * process, 1, "python3", null, "OPENBLAS_NUM_THREADS=8", "OMP_NUM_THREADS=8")
          .threads(8, (thread, index) -> thread.mask("0-7").on(index).runs(0.25, 0.75));
    }

    assertThat(only(Cause.TOO_MANY_THREADS, node).fix())
        .contains("`OMP_NUM_THREADS=2 OPENBLAS_NUM_THREADS=2`");
  }

  @Test
  void whatSlurmDeclaresNarrowsTheAllocation() {
    node.job()
        .under(Scheduler.SLURM)
        .with(sample -> sample.setDeclaredPus(2))
        .threads(8, (thread, index) -> thread.mask("0-1").on(index % 2).runs(0.25, 0.75));

    assertThat(only(Cause.TOO_MANY_THREADS, node).fix())
        .contains("OMP_NUM_THREADS=2", "`--ntasks=1 --cpus-per-task=8`");
  }

  @Test
  void aWideMaskDoesNotHelpOnIsolatedPus() {
    var isolated = new SimulatedNode("n1", Topologies.of(1, 8, 1, "4-7"));
    isolated.job().threads(4, (thread, _) -> thread.mask("4-7").on(4).runs(0.25, 0.75));

    assertThat(only(Cause.ISOLATED_PUS, isolated).fix()).contains("OMP_PLACES=cores");
  }

  @Test
  void aJobThatFitsIsNotBlamedForItsNeighbour() {
    node.neighbour(0, 0.5).job().thread().pinned(0).runs(0.5, 0.5);

    assertThat(only(Cause.NEIGHBOUR, node).fix()).contains("`taskset -c 1-63`");
  }

  @Test
  void throttlingExplainsTheWaitAndTheImbalance() {
    node.job()
        .under(Scheduler.KUBERNETES)
        .limitedTo(2, 9, false)
        .threads(
            16,
            (thread, index) ->
                thread.on(index).runs(index == 0 ? 0.5 : 0.1, index == 0 ? 0.5 : 0.9));

    Finding finding = only(Cause.QUOTA, node);

    assertThat(finding.fix()).contains("OMP_NUM_THREADS=2", "`resources.limits.cpu: \"16\"`");
    assertThat(finding.evidence()).containsEntry("throttled_period_ratio", 0.9);
  }

  @Test
  void aLimitOnAnAncestorIsNamedAsOne() {
    node.job().limitedTo(0.5, 10, true).thread().runs(0.5);

    assertThat(only(Cause.QUOTA, node).summary()).contains("0.5 PUs on a parent cgroup");
  }

  @Test
  void anIdleJobUnderAThrottledAncestorIsLeftAlone() {
    node.job().limitedTo(4, 10, true).thread().runs(0.02, 0.02);

    quiet(node);
  }

  @Test
  void rareThrottlingIsLeftAlone() {
    node.job().limitedTo(2, 1, false).thread().runs(1);

    quiet(node);
  }

  @Test
  void wakingUpOnAMachineWithRoomIsNoOversubscription() {
    node.job()
        .under(Scheduler.SCHEDULER_NONE)
        .threads(100, (thread, index) -> thread.on(index % 64).runs(0.1, 0.04));

    quiet(node);
  }

  @Test
  void idleThreadsThatWakeTogetherRaiseNothing() {
    var small = new SimulatedNode("n1", 2).neighbour(0, 0.9).neighbour(1, 0.9);
    small.job().threads(500, (thread, index) -> thread.on(index % 2).runs(0.0001, 0.03));

    quiet(small);
  }

  @Test
  void aCrowdedStartRaisesNothing() {
    node.job()
        .threads(
            4,
            (thread, index) ->
                thread.on(index).mask("0-3").during(1, 3, 0.25, 0.75).during(3, 99, 1, 0));

    quiet(node);
  }

  @Test
  void aRanksChildrenCountAsItsThreads() {
    SimulatedJob job = node.job();
    job.process(100, 1, "python3", 0, OPEN_MPI).thread().pinned(0);
    IntStream.range(1, 9)
        .forEach(
            child ->
                job.process(100 + child, 100, "python3", 0, OPEN_MPI)
                    .thread()
                    .pinned(0)
                    .runs(0.125, 0.875));

    assertThat(only(Cause.NARROW_MASK, node).fix()).contains("slot:PE=8");
  }

  @Test
  void underBothALauncherAndOpenMpBindingEachGetsItsRemedy() {
    stack(node.job().process(100, 1, "solver", 0, "SLURM_STEP_ID=0", "OMP_PROC_BIND=true"), 4, 0);

    assertThat(only(Cause.NARROW_MASK, node).fix())
        .contains("--cpus-per-task=4", "`unset OMP_PROC_BIND OMP_PLACES`");
  }

  @Test
  void programsThatRunInTurnEachHaveAllTheCores() {
    SimulatedJob job = node.job().with(sample -> sample.setAllocation("0-3"));
    for (int turn = 0; turn < 12; turn++) {
      int start = 1 + 2 * turn;
      job.process(100 * start, 1, "solver", null)
          .threads(
              16,
              (thread, index) ->
                  thread.mask("0-3").on(index % 4).lives(start, start + 2).runs(0.25, 0.75));
    }

    Finding finding = only(Cause.TOO_MANY_THREADS, node);

    assertThat(finding.summary()).startsWith("16 threads of process");
    assertThat(finding.fix()).contains("`OMP_NUM_THREADS=4`");
  }
}
