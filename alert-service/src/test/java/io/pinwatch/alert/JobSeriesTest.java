package io.pinwatch.alert;

import static io.pinwatch.alert.Samples.NOW;
import static io.pinwatch.alert.Samples.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.measure.CounterSums;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobSeriesTest {
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final ActiveJobs activeJobs = Samples.activeJobs();
  private final JobSeries series = new JobSeries(activeJobs, meters, 2, 100);

  @Test
  void aValueThatIsUnknownHasNoSeries() {
    activeJobs.accept(status("j", NOW, "warning").build(), 0, NOW);

    assertThat(at(NOW))
        .contains(
            "pinwatch_job_cpu_seconds_total[j, j~1] 8.0",
            "pinwatch_job_wait_ratio[j, j~1] 0.75",
            "pinwatch_finding_active[j, j~1, smt-sharing, packed, warning, ] 1.0")
        .noneMatch(line -> line.contains("migrations"));
  }

  @Test
  void aMutedFindingKeepsItsSeriesAndSaysSo() {
    var details = JobDetails.newBuilder().setMuted("all").setAccount("physics");
    activeJobs.accept(status("j", NOW, "warning").setDetails(details).build(), 0, NOW);

    assertThat(at(NOW))
        .contains(
            "pinwatch_finding_active[j, j~1, smt-sharing, packed, warning, true] 1.0",
            "pinwatch_job_info[j, j~1, , ada, , , physics] 1.0");
  }

  @Test
  void theGrantedCoreTimeIsSplitByUse() {
    activeJobs.accept(polling(NOW, 12).build(), 0, NOW);

    assertThat(at(NOW))
        .contains(
            "pinwatch_job_useful_seconds_total[j, j~1] 12.0",
            "pinwatch_job_allocated_core_seconds_total[j, j~1] 40.0")
        .filteredOn(line -> line.matches("pinwatch_job_core.*"))
        .containsExactlyInAnyOrder(
            "pinwatch_job_core_seconds_total[j, j~1, useful] 12.0",
            "pinwatch_job_core_seconds_total[j, j~1, mpi] 8.0",
            "pinwatch_job_core_seconds_total[j, j~1, idle] 20.0",
            "pinwatch_job_cores[j, j~1, useful] 1.2",
            "pinwatch_job_cores[j, j~1, mpi] 0.8",
            "pinwatch_job_cores[j, j~1, idle] 2.0");
  }

  @Test
  void aCounterWaitsForAnEstimateThatHasFallenAndStartsAnewWithTheNextRun() {
    var waste =
        FindingRecord.newBuilder().setCause("packed").setSeverity("info").setWastedCoreSeconds(5);
    activeJobs.accept(polling(NOW, 12).addFindings(waste).build(), 0, NOW);
    activeJobs.accept(polling(NOW + 1, 11).build(), 0, NOW);
    assertThat(at(NOW))
        .contains(
            "pinwatch_job_useful_seconds_total[j, j~1] 12.0",
            "pinwatch_job_core_seconds_total[j, j~1, useful] 12.0",
            "pinwatch_job_core_seconds_total[j, j~1, mpi] 9.0",
            "pinwatch_job_wasted_core_seconds_total[j, j~1] 5.0",
            "pinwatch_job_cores[j, j~1, useful] 1.1");

    activeJobs.accept(polling(NOW + 2, 3).setRunId("j~2").build(), 0, NOW);
    assertThat(at(NOW)).contains("pinwatch_job_useful_seconds_total[j, j~2] 3.0");
  }

  /** Two of four cores are busy for 10 s, and in MPI for what is not useful. */
  private static JobStatus.Builder polling(long sampledAt, double useful) {
    var sums =
        ActivitySums.newBuilder().setThreads(2).setWall(10).setCpu(20).setAllocatedCoreSeconds(40);
    CounterSums.add(sums, ThreadCounter.USEFUL, useful);
    CounterSums.add(sums, ThreadCounter.MPI, 20 - useful);
    return status("j", sampledAt).setWhole(sums).setWindow(sums);
  }

  @Test
  void tracedMigrationsComeByDistance() {
    var status = status("j", NOW);
    status.getWholeBuilder().addAllMoves(List.of(5L, 0L, 0L, 2L, 1L));
    activeJobs.accept(status.build(), 0, NOW);

    assertThat(at(NOW))
        .contains(
            "pinwatch_job_traced_migrations_total[j, j~1, smt] 5.0",
            "pinwatch_job_traced_migrations_total[j, j~1, numa] 2.0");
  }

  @Test
  void findingsVanishWithTheJobAndItsTotalsSoonAfter() {
    activeJobs.accept(status("j", NOW, "warning").setEnded(true).clearWindow().build(), 0, NOW);

    assertThat(at(NOW))
        .contains("pinwatch_job_cpu_seconds_total[j, j~1] 8.0")
        .noneMatch(line -> line.contains("finding") || line.contains("ratio"));
    assertThat(at(NOW + 10_000))
        .containsExactly(
            "pinwatch_jobs_over_limit[] 0.0", "pinwatch_thread_series_over_budget[] 0.0");
  }

  @Test
  void theNextRunOfAJobHasSeriesOfItsOwn() {
    activeJobs.accept(status("j", NOW, "warning").build(), 0, NOW);

    assertThat(activeJobs.accept(status("j", NOW + 1, "warning").setRunId("j~2").build(), 0, NOW))
        .hasSize(1);
    assertThat(at(NOW))
        .contains("pinwatch_job_cpu_seconds_total[j, j~2] 8.0")
        .noneMatch(line -> line.contains("j~1"));
  }

  @Test
  void anUploadShowsTheFiguresOfItsFile() {
    var upload = status("j", NOW).clearWhole().clearWindow().setUploaded(true).setEnded(true);
    upload
        .getMetricsBuilder()
        .putValues(ThreadCounter.CPU.key, 5.4)
        .putValues("workers", 3)
        .putMigrationsByDistance("numa", 2);
    activeJobs.accept(upload.build(), 0, NOW);

    assertThat(at(NOW))
        .contains(
            "pinwatch_job_cpu_seconds_total[j, j~1] 5.4",
            "pinwatch_job_workers[j, j~1] 3.0",
            "pinwatch_job_traced_migrations_total[j, j~1, numa] 2.0");
  }

  @Test
  void aSilentJobShowsNoRollingValue() {
    activeJobs.accept(status("j", NOW).build(), 0, NOW);

    assertThat(at(NOW + 60_000))
        .contains("pinwatch_job_cpu_seconds_total[j, j~1] 8.0")
        .noneMatch(line -> line.contains("ratio"));
  }

  @Test
  void theLimitSparesJobsWithFindingsAndIsCounted() {
    List.of("a", "b", "c", "d").forEach(id -> activeJobs.accept(status(id, NOW).build(), 0, NOW));
    activeJobs.accept(status("z", NOW, "warning").build(), 0, NOW);

    assertThat(at(NOW))
        .contains("pinwatch_jobs_over_limit[] 3.0", "pinwatch_job_cpu_seconds_total[z, z~1] 8.0")
        .filteredOn(line -> line.startsWith("pinwatch_job_info"))
        .hasSize(2);
  }

  @Test
  void onlyTheCostliestRegionsOfSoManyJobsHaveSeries() {
    for (int job = 0; job <= JobSeries.MOST_JOBS_WITH_REGIONS; job++) {
      var status = job == 7 ? status("slow", NOW, "warning") : status("j" + job, NOW);
      var regions = status.getWindowBuilder().setWall(10).getRegionsBuilder();
      for (int region = 1; region <= 8; region++) {
        regions.addRegionsBuilder().setAddress("a:" + region).setWall(1).setSync(region / 16.0);
      }
      activeJobs.accept(status.build(), 0, NOW);
    }

    assertThat(at(NOW)).contains("pinwatch_region_overhead_ratio[slow, a:8, 0, a:8] 0.5");
    var families = new JobSeries(activeJobs, meters, 20_000, 100).at(NOW);
    assertThat(families)
        .filteredOn(family -> family.name.startsWith("pinwatch_region_"))
        .extracting(family -> family.samples.size())
        .containsExactly(
            1, 4 * JobSeries.MOST_JOBS_WITH_REGIONS, 4 * JobSeries.MOST_JOBS_WITH_REGIONS);
  }

  private List<String> at(long now) {
    return Samples.lines(series, now);
  }
}
