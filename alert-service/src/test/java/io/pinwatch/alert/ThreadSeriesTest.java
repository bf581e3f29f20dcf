package io.pinwatch.alert;

import static io.pinwatch.alert.Samples.NOW;
import static io.pinwatch.alert.Samples.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.SnapshotThreads;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadSeriesTest {
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final ActiveJobs activeJobs = Samples.activeJobs();

  @Test
  void aSnapshotBecomesSeriesAndLeavesTheJobsOwnAlone() {
    runs(status("j", NOW, "warning"), "a");

    assertThat(within(3))
        .contains(
            "pinwatch_thread_cpu_ratio[j, a, 3, 1] 0.25",
            "pinwatch_thread_wait_ratio[j, a, 3, 1] 0.75",
            "pinwatch_thread_pu_ratio[j, a, 3, 1, 7] 0.25",
            "pinwatch_job_node_active_threads[j, , a] 0.25",
            "pinwatch_thread_series_over_budget[] 0.0",
            "pinwatch_job_cpu_seconds_total[j, j~1] 8.0",
            "pinwatch_finding_active[j, j~1, smt-sharing, packed, warning, ] 1.0");
  }

  @Test
  void theBudgetGoesFirstToFindingsAndWhatItDropsIsCounted() {
    runs(status("fine", NOW), "a");
    runs(status("slow", NOW, "warning"), "b", "c");

    assertThat(granted(8)).containsExactly("slow, b", "slow, c");
    assertThat(within(8))
        .contains(
            "pinwatch_thread_series_over_budget[] 3.0",
            "pinwatch_job_node_active_threads[fine, , a] 0.25");
  }

  @Test
  void aLargeJobLeavesRoomForOthersAndShowsItsTroubledNodeFirst() {
    runs(status("large", NOW, "warning"), "a", "b", "c");
    send("large", snapshot("d", NOW).setTroubled(true));
    runs(status("small", NOW, "warning"), "e");

    assertThat(granted(9)).containsExactly("large, d", "small, e", "large, a");
  }

  @Test
  void threadsVanishWithTheirNodeTheirJobOrItsPartition() {
    runs(status("left", NOW), "a");
    send("left", snapshot("b", NOW - 20_000));
    runs(status("ended", NOW), "c");
    activeJobs.accept(status("ended", NOW).setEnded(true).build(), 0, NOW);
    assertThat(granted(100)).containsExactly("left, a");

    activeJobs.forget(List.of(0));
    assertThat(granted(100)).isEmpty();
  }

  @Test
  void aNewRunUnderAnOldIdDoesNotInheritItsThreads() {
    runs(status("j", NOW), "a");
    activeJobs.accept(status("j", NOW).setEnded(true).build(), 0, NOW);
    runs(status("j", NOW + 1), "b");

    assertThat(granted(100)).containsExactly("j, b");
  }

  @Test
  void aBrokenTableCostsNoOtherJobItsSeriesAndIsCounted() {
    runs(status("a", NOW));
    send("a", snapshot("n1", NOW).setTable(ByteString.copyFromUtf8("\7")));
    runs(status("b", NOW), "n1");

    assertThat(granted(100)).containsExactly("b, n1");
    assertThat(meters.get("pinwatch.internal.errors").counter().count()).isOne();
  }

  private void runs(JobStatus.Builder status, String... nodes) {
    activeJobs.accept(status.build(), 0, NOW);
    for (String node : nodes) {
      send(status.getId(), snapshot(node, NOW));
    }
  }

  private void send(String id, Snapshot.Builder snapshot) {
    activeJobs.accept(JobStatus.newBuilder().setId(id).setSnapshot(snapshot).build(), 0, NOW);
  }

  /** One thread on one PU, which costs three series. */
  private static Snapshot.Builder snapshot(String node, long sampledAt) {
    var table = SnapshotThreads.newBuilder().addRanks("3").addRank(0).addNumber(1);
    table.addCpu(250).addWait(750).addCellThread(0).addCellPu(7).addCellShare(250);
    return Snapshot.newBuilder()
        .setNode(node)
        .setSampledAt(sampledAt)
        .setActiveThreads(0.25)
        .setThreads(1)
        .setCells(1)
        .setTable(table.build().toByteString());
  }

  private List<String> within(int budget) {
    return Samples.lines(new JobSeries(activeJobs, meters, 100, budget), NOW);
  }

  /** The jobs and nodes whose threads have series. */
  private List<String> granted(int budget) {
    return within(budget).stream()
        .filter(line -> line.startsWith("pinwatch_thread_cpu_ratio"))
        .map(line -> line.substring(line.indexOf('[') + 1, line.indexOf(", 3, 1]")))
        .toList();
  }
}
