package io.pinwatch.findings;

import static io.pinwatch.run.ThreadCounter.GC;
import static io.pinwatch.run.ThreadCounter.OPENMP;
import static io.pinwatch.run.ThreadCounter.SLEEP_DISK;
import static io.pinwatch.run.ThreadCounter.SLEEP_LOCK;
import static io.pinwatch.run.ThreadCounter.SLEEP_PIPE;
import static io.pinwatch.run.ThreadCounter.SPIN;
import static io.pinwatch.testing.Replay.noAlarm;
import static io.pinwatch.testing.Replay.only;
import static io.pinwatch.testing.Replay.quiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads and processes on one node that spin, collect garbage or sleep. */
class WaitingRulesTest {
  private final SimulatedNode node = new SimulatedNode("n1", 4);
  private final SimulatedJob job =
      node.job().sampled().with(sample -> sample.setOwnsAllocation(true));

  private Finding afterAMinute(Cause cause) {
    return only(cause, new Replay(node).until(71));
  }

  private SimulatedJob python(int pid, int parent) {
    return job.process(pid, parent, "python3", null).loads("python", "openblas");
  }

  @Test
  void anOpenMpTeamThatSpinsIsUneven() {
    job.threads(
        4, (thread, index) -> thread.pinned(index).runs(1).spends(index == 0 ? 0 : 0.8, OPENMP));

    Finding finding = only(Cause.THREADS, node);
    assertThat(finding.expectedSpeedup()).isCloseTo(2.5, within(0.01));
    assertThat(finding.fix()).startsWith("Share the work out as it goes: `schedule(dynamic)`");
  }

  @Test
  void aBlasPoolThatSpinsBesideAScriptShouldShrink() {
    python(100, 1)
        .threads(
            4, (thread, index) -> thread.pinned(index).runs(1).spends(index == 0 ? 0 : 0.95, SPIN));

    Finding finding = afterAMinute(Cause.SPINNING);
    assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(finding.fix()).contains("`OMP_NUM_THREADS=1`.");
    assertThat(finding.expectedSpeedup()).isCloseTo(1 / 1.15, within(0.01));
  }

  @Test
  void aBlasPoolAtWorkIsLeftAlone() {
    python(100, 1)
        .threads(
            4, (thread, index) -> thread.pinned(index).runs(1).spends(index == 0 ? 0 : 0.2, SPIN));

    quiet(node);
  }

  @Test
  void aTeamThatSpinsThroughASerialStartAlertsNobody() {
    job.threads(
        4,
        (thread, index) -> thread.pinned(index).runs(1).spends(1, 30, index == 0 ? 0 : 1, OPENMP));

    noAlarm(node);
  }

  private void jvm(double collecting) {
    job.process(100, 1, "java", null)
        .loads("jvm")
        .that(process -> process.setMemoryMib(2048))
        .thread()
        .on(0)
        .runs(1 - collecting);
    job.threads(
        3,
        (thread, index) ->
            thread.named("GC Thread#" + index).on(1 + index).runs(collecting).spends(1, GC));
  }

  @Test
  void aJvmShortOfHeapIsToldToGrowIt() {
    jvm(0.75);

    Finding finding = only(Cause.GARBAGE_COLLECTION, node);
    assertThat(finding.expectedSpeedup()).isCloseTo(1 / (1 - 0.85 * 0.75), within(0.01));
    assertThat(finding.fix()).contains("`-Xmx4096m`");
  }

  @Test
  void goCollectingOnIdlePusSlowsNothing() {
    job.process(100, 1, "server", null)
        .loads("go")
        .threads(4, (thread, index) -> thread.on(index).runs(0.75).spends(2 / 3.0, GC));

    only(Cause.GARBAGE_COLLECTION, noAlarm(node));
  }

  @Test
  void aHealthyJvmIsLeftAlone() {
    jvm(0.1);

    quiet(node);
  }

  @ParameterizedTest
  @CsvSource({"java, jvm", "server, go"})
  void aServiceWhoseThreadsWaitForRequestsHoldsNoLock(String name, String runtime) {
    job.process(100, 1, name, null)
        .loads(runtime)
        .threads(4, (thread, index) -> thread.on(index).runs(0.25).sleepsOn(SLEEP_LOCK));

    quiet(node);
  }

  @Test
  void goroutinesFavourSomeThreadsAndMoveAbout() {
    job.process(100, 1, "server", null)
        .loads("go")
        .threads(
            4,
            (thread, index) -> thread.on(index).hops(3 - index, 100).runs(index == 0 ? 0.9 : 0.55));

    quiet(node);
  }

  @Test
  void moreThreadsThanCoresMayBeUnevenWhileTheyFillThem() {
    job.threads(6, (thread, index) -> thread.on(index % 4).runs(index < 2 ? 0.95 : 0.4));

    quiet(node);
  }

  @Test
  void pythonThreadsTakeTurns() {
    python(100, 1).thread();
    job.threads(
        2, (thread, index) -> thread.on(index).hops(index + 2, 50).runs(0.5).sleepsOn(SLEEP_LOCK));

    Finding finding = afterAMinute(Cause.INTERPRETER_LOCK);
    assertThat(finding.expectedSpeedup()).isCloseTo(2, within(0.01));
    assertThat(finding.fix()).contains("ProcessPoolExecutor");
  }

  @Test
  void pythonThreadsThatRunAtOnceDoNot() {
    python(100, 1).thread();
    job.threads(2, (thread, index) -> thread.on(index).runs(0.95).sleepsOn(SLEEP_LOCK));

    quiet(node);
  }

  @Test
  void threadsBehindOneMutexAreBoundByIt() {
    job.threads(4, (thread, index) -> thread.on(index).runs(0.27).sleepsOn(SLEEP_LOCK));

    assertThat(afterAMinute(Cause.LOCK).expectedSpeedup()).isCloseTo(4 / 1.08, within(0.01));
  }

  @ParameterizedTest
  @CsvSource({"SLURM, CRITICAL", "SCHEDULER_NONE, INFO"})
  void waitingForADiskAlertsOnlyInABatchJob(Scheduler scheduler, Severity severity) {
    job.with(sample -> sample.getIdentityBuilder().setScheduler(scheduler))
        .threads(4, (thread, index) -> thread.on(index).runs(0.1).sleepsOn(SLEEP_DISK));

    assertThat(afterAMinute(Cause.IO).severity()).isEqualTo(severity);
  }

  @ParameterizedTest
  @CsvSource({"SLURM, CRITICAL", "SCHEDULER_NONE, INFO"})
  void aPipelinesSlowStageIsNamed(Scheduler scheduler, Severity severity) {
    job.with(sample -> sample.getIdentityBuilder().setScheduler(scheduler));
    job.process(100, 10, "tar", null).thread().on(0).runs(0.05).sleepsOn(SLEEP_PIPE);
    job.process(200, 10, "xz", null).thread().on(1).runs(1);

    Finding finding = afterAMinute(Cause.PIPELINE);
    assertThat(finding.severity()).isEqualTo(severity);
    assertThat(finding.summary()).contains("(xz)");
    assertThat(finding.fix()).contains("`-T4`");
  }

  private void pool(double... busyUntil) {
    python(100, 1).thread();
    for (int i = 0; i < busyUntil.length; i++) {
      python(200 + i, 100)
          .that(process -> process.setForked(true))
          .thread()
          .on(i)
          .during(1, busyUntil[i], 1, 0);
    }
  }

  @Test
  void aPoolWithOneLargeChunkIsUneven() {
    pool(99, 3, 3, 1);

    Finding finding = afterAMinute(Cause.POOL);
    assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(finding.expectedSpeedup()).isCloseTo(4, within(0.3));
    assertThat(finding.fix()).contains("`chunksize=1`");
  }

  @Test
  void soIsOneWhoseOtherWorkerHasEnded() {
    job.process(100, 1, "R", null).thread();
    job.process(200, 100, "R", null).thread().on(0).runs(1);
    job.process(201, 100, "R", null).thread().on(1).runs(1).lives(1, 3);

    assertThat(afterAMinute(Cause.POOL).fix()).contains("`mc.preschedule=FALSE`");
  }

  @Test
  void aPoolNearItsEndIsLeftAlone() {
    pool(88, 75, 72, 80);

    quiet(node);
  }

  @Test
  void aHelperBesideOneWorkerIsNoPool() {
    python(100, 1).thread();
    python(200, 100).thread().during(1, 1.03, 1, 0);
    python(300, 100).thread().on(1).runs(1);

    quiet(node);
  }
}
