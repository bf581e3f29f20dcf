package io.pinwatch.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SampleNode;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.StoredFormats;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.CounterColumn;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobOnNodeState;
import io.pinwatch.wire.JobState;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.ThreadColumns;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What an earlier release wrote is read here, and what a later one may add or drop does no harm.
 */
class NeighbouringReleasesTest {
  private static final CounterColumn LATER_COUNTER =
      CounterColumn.newBuilder().setId(999).setValues(ByteString.copyFromUtf8("any bytes")).build();

  private static Frame.Builder frameOf(Path release) throws Exception {
    return Frames.decode(Files.readAllBytes(release.resolve("frame.bin"))).toBuilder();
  }

  private static Run analysed(Frame.Builder frame) {
    return new Replay().send(List.of(frame.build()));
  }

  @ParameterizedTest
  @MethodSource(StoredFormats.RELEASES)
  void aMissingColumnIsUnknown(Path release) throws Exception {
    Frame.Builder frame = frameOf(release);
    double cpu = analysed(frame).metrics().cpuSeconds();
    frame
        .getJobsBuilder(0)
        .getThreadsBuilder()
        .clearWait()
        .clearMigrations()
        .clearLongestStay()
        .clearName()
        .clearCounters();

    Run run = analysed(frame);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(cpu);
    assertThat(run.metrics().waitSeconds()).isNull();
    assertThat(run.metrics().usefulSeconds()).isNull();
    assertThat(run.threads())
        .isNotEmpty()
        .allSatisfy(
            thread -> {
              assertThat(thread.migrations()).isNull();
              assertThat(thread.maxSamePuSeconds()).isNull();
            });
  }

  @ParameterizedTest
  @MethodSource(StoredFormats.RELEASES)
  void aLaterCounterAndSchedulerArePassedOver(Path release) throws Exception {
    Frame.Builder frame = frameOf(release);
    Metrics before = analysed(frame).metrics();
    frame.getJobsBuilder(0).getThreadsBuilder().addCounters(LATER_COUNTER);
    frame.getJobsBuilder(0).getIdentityBuilder().setSchedulerValue(99);

    Run run = analysed(frame);
    assertThat(run.metrics().counters()).isEqualTo(before.counters());
    assertThat(run.job().scheduler()).isNull();
  }

  @ParameterizedTest
  @MethodSource(StoredFormats.RELEASES)
  void newCountersLeaveTheColumnsThatAReleaseReadsAsTheyWere(Path release) throws Exception {
    ThreadColumns released = frameOf(release).getJobs(0).getThreads();
    ThreadRows rows = ThreadRows.decode(released);
    rows.counters().set(0, ThreadCounter.SLEEP_TIMER, 7);

    ThreadColumns written = rows.encode();
    assertThat(written.getCountersCount()).isPositive();
    assertThat(written.toBuilder().clearCounters().build())
        .isEqualTo(released.toBuilder().clearCounters().build());
  }

  @Test
  void aStoredJobOpensWithAColumnMissingAndALaterOneAdded() {
    JobOnNode job = new NodeTracker().accept(SampleNode.frame(10), 0, _ -> null).getFirst();
    JobOnNodeState.Builder state =
        StateCoding.parse(job.toBytes(), JobOnNodeState.parser()).toBuilder();
    state
        .getUsageBuilder()
        .getTotalsBuilder()
        .getThreadsBuilder()
        .clearWait()
        .addCounters(LATER_COUNTER);

    ActivitySums sums =
        JobOnNode.parse(StateCoding.toBytes(state.build())).summary(Thresholds.DEFAULTS).getWhole();
    assertThat(sums.getCpu()).isEqualTo(job.summary(Thresholds.DEFAULTS).getWhole().getCpu());
    assertThat(sums.hasWait()).isFalse();
  }

  @Test
  void aLaterCauseIsPassedOverAndTheKnownOneBesideItStays() {
    var later = FindingRecord.newBuilder().setCause("cosmic-rays").setSeverity("critical");
    var tracker = new JobTracker(Thresholds.DEFAULTS);
    var node = new NodeTracker();
    var jobs = new HashMap<String, JobOnNode>();
    for (int second = 1; second <= 10; second++) {
      JobOnNode job = node.accept(SampleNode.frame(second), second * 1000L, jobs::get).getFirst();
      jobs.put(job.key(), job);
      NodeSummary.Builder summary = job.summary(Thresholds.DEFAULTS).toBuilder();
      if (summary.hasNow()) {
        summary.getNowBuilder().getWindowBuilder().addFindings(later);
        summary.getNowBuilder().getRecentBuilder().addFindings(later);
      }
      tracker.accept(summary.build());
    }
    JobState.Builder state = StateCoding.parse(tracker.toBytes(), JobState.parser()).toBuilder();
    state.getLifecycleBuilder().addClosed(later).addTrackedBuilder().setFinding(later);

    JobStatus status =
        JobTracker.parse(StateCoding.toBytes(state.build()), Thresholds.DEFAULTS).status("job");
    assertThat(Finding.allOf(status.toBuilder().addFindings(later).getFindingsList()))
        .extracting(Finding::cause)
        .containsExactly(Cause.NARROW_MASK);
  }

  @Test
  void samplesGoOnAddingUpWhenANewCollectorCountsFromZero() {
    var node = new SimulatedNode("n1", 2);
    node.job().thread().runs(1);
    var frames = new ArrayList<Frame>();
    for (int second = 1; second <= 41; second++) {
      Frame.Builder frame = node.frame(second).toBuilder();
      ThreadRows rows = ThreadRows.decode(frame.getJobs(0).getThreads());
      boolean restarted = second > 20;
      rows.counters().set(0, ThreadCounter.USEFUL, restarted ? 0 : 20L * second);
      rows.counters().set(0, ThreadCounter.MPI, restarted ? 20L * (second - 21) : 0);
      frame.getJobsBuilder(0).setThreads(rows.encode());
      frames.add(frame.build());
    }
    assertThat(new Replay().send(frames).metrics().usefulSeconds()).isCloseTo(20, within(0.01));
  }
}
