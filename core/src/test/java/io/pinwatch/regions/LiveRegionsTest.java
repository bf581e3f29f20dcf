package io.pinwatch.regions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.PuBusy;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.live.LocalAnalysis;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Pu;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Environment;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.RegionCounts;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Regions on their way from frames to a run. */
class LiveRegionsTest {
  private static final int SECONDS = 12;
  private static final Topology MACHINE =
      new Topology(List.of(new Pu(0, 0, 0, 0, 0, null), new Pu(1, 1, 0, 0, 0, null)), PuSet.EMPTY);

  @Test
  void findsTheImbalanceThatSpinningHidesAndMergesNodes() throws Exception {
    Run run = run(List.of("a", "b"), 1, _ -> {});

    assertThat(run.metrics().loadBalance()).isCloseTo(1, within(0.01));
    assertThat(run.metrics().usefulLoadBalance()).isCloseTo(0.6, within(0.01));
    assertThat(run.regions()).hasSize(1);
    assertThat(run.regions().getFirst().instances()).isEqualTo(10 * SECONDS);
    assertThat(run.nodes().getFirst().processes().getFirst().threads())
        .extracting(ThreadRun::ompThread)
        .containsExactly(0, 1);
    assertThat(run.findings()).extracting(Finding::cause).containsExactly(Cause.REGION);
    Finding finding = run.findings().getFirst();
    assertThat(finding.summary()).contains("relax", "43% faster");
    assertThat(finding.fix()).contains("schedule(dynamic)");
    assertThat(finding.wastedCoreSeconds()).isBetween(2 * 0.6 * 8, 2 * 0.6 * SECONDS);
  }

  @Test
  void aMemberThatMostlySleepsIsAWorkerAndTheRegionIsTheOnlyCause() throws Exception {
    Run run = run(List.of("a"), 0.02, _ -> {});

    assertThat(run.metrics().workers()).isEqualTo(2);
    assertThat(run.findings()).extracting(Finding::cause).containsExactly(Cause.REGION);
  }

  @Test
  void tinyInstancesGetAnotherFix() throws Exception {
    Run run = run(List.of("a"), 1, region -> region.setInstances(region.getInstances() * 10_000));

    assertThat(run.findings().getFirst().fix()).contains("if()").doesNotContain("schedule");
  }

  @Test
  void aSmallLossRaisesNothing() throws Exception {
    assertThat(run(List.of("a"), 1, region -> region.setSync(region.getSync() / 10)).findings())
        .isEmpty();
  }

  @Test
  void aFrameWithImpossibleRegionsIsRefused() {
    assertThatThrownBy(() -> run(List.of("a"), 1, region -> region.setWall(-1)))
        .isInstanceOf(BadFrameException.class)
        .hasMessageContaining("regions");
  }

  private static Run run(List<String> nodes, double workerBusy, Consumer<RegionCounts.Builder> edit)
      throws Exception {
    var analysis = new LocalAnalysis(Thresholds.DEFAULTS);
    for (int second = 1; second <= SECONDS; second++) {
      ProcessSample.Builder process = ProcessRegionTableTest.process(100, 0, second).toBuilder();
      edit.accept(process.getRegionsBuilder().getRegionsBuilder(0));
      for (String node : nodes) {
        Frame frame = frame(node, second * 1000L, process.build(), workerBusy);
        analysis.accept(Frames.decode(Frames.encode(frame)), frame.getUptime());
      }
    }
    return analysis.toRun("job");
  }

  private static Frame frame(String node, long uptime, ProcessSample process, double workerBusy) {
    var threads = new ThreadRows(2);
    for (int thread = 0; thread < 2; thread++) {
      threads.add("solver", PuSet.parse("" + thread), thread);
      threads.table().set(thread, ThreadColumn.TID, process.getPid() + thread);
      threads.table().set(thread, ThreadColumn.END, ThreadRows.UNKNOWN);
      threads
          .counters()
          .set(
              thread,
              ThreadCounter.CPU,
              1000 * (thread == 0 ? uptime : (long) (uptime * workerBusy)));
    }
    return Frame.newBuilder()
        .setNode(node)
        .setBootId(node)
        .setNumber(uptime)
        .setUptime(uptime)
        .setMachine(TopologyCoding.encode(MACHINE))
        .setPuBusy(PuBusy.encode(2, _ -> 0))
        .addJobs(
            JobSample.newBuilder()
                .setIdentity(JobIdentity.newBuilder().setId("job").setChosen(true))
                .setAllocation("0-1")
                .addEnvironments(Environment.getDefaultInstance())
                .addProcesses(process)
                .setThreads(threads.encode()))
        .build();
  }
}
