package io.pinwatch.findings;

import static io.pinwatch.testing.Replay.only;
import static io.pinwatch.testing.Replay.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.Topologies;
import io.pinwatch.wire.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Migration, SMT sharing and remote memory, on 2 NUMA nodes of 4 cores; PUs n and n + 8 are one
 * core.
 */
class PlacementRulesTest {
  private static final long GIB = 1L << 30;

  private final SimulatedNode node = new SimulatedNode("n1", Topologies.of(2, 4, 2, ""));

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void peersThatChangeCoreAreUnpinned(boolean traced) {
    SimulatedJob job =
        node.job()
            .threads(2, (thread, index) -> thread.on(2 * index).hops(2 * index + 1, 10).runs(1));
    if (traced) {
      job.traced();
    }

    assertThat(only(Cause.UNPINNED, node).evidence())
        .containsEntry("core_changes_per_second", 10.0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void hopsBetweenSiblingsAreHarmless(boolean traced) {
    SimulatedJob job =
        node.job().threads(4, (thread, index) -> thread.on(index).hops(index + 8, 50).runs(1));
    if (traced) {
      job.traced();
    }

    assertThat(quiet(node).metrics().migrationsByDistance().get("smt"))
        .isEqualTo(traced ? Long.valueOf(4 * 50 * 89) : null);
  }

  @Test
  void rareChangesOfNumaNodeAreEnough() {
    node.job().traced().threads(2, (thread, index) -> thread.on(index).hops(index + 4, 2).runs(1));

    assertThat(only(Cause.UNPINNED, node).summary()).contains("NUMA node 2 times");
  }

  @Test
  void aLoneThreadMayWander() {
    node.job().thread().hops(1, 50).runs(1);

    quiet(node);
  }

  @Test
  void aLoneThreadMayNotBeRebound() {
    node.job().thread().pinned(0).hops(1, 50).runs(1);

    only(Cause.REBINDING, node);
  }

  @Test
  void aBusyWebServerIsNoComputeJob() {
    node.job()
        .under(Scheduler.KUBERNETES)
        .threads(
            4,
            (thread, index) ->
                thread.on(index).hops(index + 4, 300).runs(index == 0 ? 0.85 : 0.55, 0.02));

    quiet(node);
  }

  @Test
  void threadsOnHalfOfTheCoresArePacked() {
    node.job()
        .process(100, 1, "solver", 0, "SLURM_STEP_ID=0")
        .threads(8, (thread, index) -> thread.pinned(index / 2 + 8 * (index % 2)).runs(1));

    Finding finding = only(Cause.PACKED, node);

    assertThat(finding.evidence())
        .containsEntry("shared_cores", 4.0)
        .containsEntry("idle_cores", 4.0);
    assertThat(finding.fix()).contains("`srun --hint=nomultithread`");
  }

  @Test
  void usingEverySiblingIsNotPacked() {
    node.job().threads(16, (thread, index) -> thread.pinned(index).runs(1));

    quiet(node);
  }

  @Test
  void coresOutsideTheAllocationOrInOthersUseDoNotIdle() {
    node.neighbour(1, 1)
        .job()
        .with(sample -> sample.setAllocation("0-1,8-9"))
        .threads(2, (thread, index) -> thread.pinned(8 * index).runs(1));

    quiet(node);
  }

  @Test
  void memoryOnOneNodeWithThreadsOnBothIsRemote() {
    node.job()
        .with(sample -> sample.putMemoryBytes(0, 8 * GIB).putMemoryBytes(1, 0))
        .threads(8, (thread, index) -> thread.pinned(index).runs(1));

    assertThat(only(Cause.FIRST_TOUCH, node).fix()).contains("`numactl --interleave=0-1`");
  }

  @Test
  void memoryOnANodeWithoutPusDoesNotCount() {
    node.job()
        .with(
            sample ->
                sample.putMemoryBytes(0, GIB).putMemoryBytes(1, GIB).putMemoryBytes(250, 64 * GIB))
        .threads(8, (thread, index) -> thread.pinned(index).runs(1));

    quiet(node);
  }

  @Test
  void memoryBesideItsThreadsIsLocal() {
    node.job()
        .with(sample -> sample.putMemoryBytes(0, 8 * GIB).putMemoryBytes(1, 0))
        .threads(4, (thread, index) -> thread.pinned(index).runs(1));

    quiet(node);
  }

  @Test
  void processesThatNoLauncherBindsAreSetApartBeforeTheirThreadsAreBound() {
    SimulatedJob job = node.job();
    job.process(100, 1, "train", 0, "TORCHELASTIC_RUN_ID=x").thread().on(0).hops(1, 20).runs(1);
    job.process(200, 1, "train", 1, "TORCHELASTIC_RUN_ID=x").thread().on(2).hops(3, 20).runs(1);

    assertThat(only(Cause.UNPINNED, node).fix())
        .containsSubsequence("`taskset -c 0-3,8-11`", "OMP_PLACES");
  }
}
