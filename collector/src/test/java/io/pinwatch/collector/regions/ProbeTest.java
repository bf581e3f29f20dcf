package io.pinwatch.collector.regions;

import static io.pinwatch.collector.regions.Workloads.BARE_FRAME;
import static io.pinwatch.collector.regions.Workloads.region;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.testing.Needs;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.RegionCounts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real probe in real programs, both under the address sanitizer. */
@Timeout(60)
class ProbeTest {
  @TempDir static Path built;
  private static Path program;

  @TempDir Path scratch;
  private ProbeFolder folder;
  private RegionTables tables;

  @BeforeAll
  static void build() throws Exception {
    program = Workloads.build(built.resolve("workloads"), "clang", "-g", "-fsanitize=address");
    Workloads.run(
        Map.of("CC", "clang"),
        Workloads.PROBE.resolve("main/build.sh"),
        built,
        "-fsanitize=address");
  }

  @BeforeEach
  void listen() throws Exception {
    folder = new ProbeFolder(scratch);
    tables = RegionTables.forOwnCommand(folder, new SourceLines());
    Files.copy(
        new ProbeFolder(built).library(), folder.library(), StandardCopyOption.REPLACE_EXISTING);
  }

  @AfterEach
  void stop() throws Exception {
    tables.close();
    folder.delete();
  }

  @Test
  void timesRegionsAndNamesThem() throws Exception {
    ProcessRegions process = observe("mixed", 5);

    RegionCounts lopsided = region(process, "lopsided");
    assertThat(lopsided.getAddress()).matches("workloads:0x[0-9a-f]{4,6}");
    assertThat(lopsided.getInstances()).isEqualTo(5);
    assertThat(lopsided.getTeam()).isEqualTo(2);
    assertThat(lopsided.getRequested()).isEqualTo(2);
    assertThat(lopsided.getWall()).isGreaterThanOrEqualTo(0.5);
    assertThat(overhead(lopsided)).isCloseTo(0.4, within(0.1));
    assertThat(lopsided.getWait()).isBetween(0.1, lopsided.getSync());
    assertThat(overhead(region(process, "level"))).isLessThan(0.2);
    assertThat(process.getElapsed() - process.getParallel()).isGreaterThan(0.25);
    assertThat(process.getNumberList()).containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void countsWaitsAtBarriersInsideARegion() throws Exception {
    assertThat(overhead(region(observe("turns", 6), "turns"))).isCloseTo(0.5, within(0.1));
  }

  @Test
  void tasksThatRunAtABarrierAreWork() throws Exception {
    assertThat(overhead(region(observe("tasks", 80), "tasks"))).isLessThan(0.25);
  }

  @Test
  void nestedTeamsAreCopiesOfOneRegionThatAddNoParallelTime() throws Exception {
    ProcessRegions process = observe("nested", 3);

    RegionCounts inner = region(process, "lopsided");
    assertThat(inner.getLevel()).isEqualTo(1);
    assertThat(inner.getCopies()).isEqualTo(2);
    assertThat(inner.getInstances()).isEqualTo(6);
    assertThat(overhead(inner)).isCloseTo(0.4, within(0.1));
    assertThat(process.getParallel()).isEqualTo(region(process, "nested").getWall());
  }

  @Test
  void survivesNestingDeeperThanItCounts() throws Exception {
    assertThat(observe("deep", 40).getRegionsList())
        .extracting(RegionCounts::getLevel)
        .doesNotHaveDuplicates()
        .hasSize(RegionLimits.LEVELS);
  }

  @Test
  void threadsThatEndLeaveTheirPlaceToLaterOnes() throws Exception {
    ProcessRegions process = observe("churn", 200);

    assertThat(region(process, "empty").getInstances()).isEqualTo(200);
    assertThat(process.getTidCount()).isLessThan(10);
  }

  @Test
  void saysWhenThereAreMoreRegionsThanItHolds() throws Exception {
    ProcessRegions process = observe("many", 0);

    assertThat(process.getOverflowed()).isTrue();
    assertThat(process.getTruncated()).isTrue();
    assertThat(process.getRegionsCount()).isEqualTo(RegionLimits.REGIONS);
  }

  @Test
  void aForkedChildCountsIntoItsOwnTable() throws Exception {
    Workloads.run(probed(), program, "forks", 7);

    assertThat(read())
        .extracting(process -> region(process, "empty").getInstances())
        .containsExactlyInAnyOrder(14L, 2L);
  }

  @Test
  void aKilledProcessKeepsItsCountsAndItsClockStops() throws Exception {
    assertThat(Workloads.start(probed(), program, "killed", 200).waitFor()).isEqualTo(137);
    long died = System.nanoTime();
    Thread.sleep(300);

    ProcessRegions process = read().getFirst();
    assertThat(region(process, "empty").getInstances()).isEqualTo(3);
    assertThat(region(process, "killed").getWall())
        .isGreaterThanOrEqualTo(0.2)
        .isLessThan(0.15 + (System.nanoTime() - died) / 1e9);
  }

  @Test
  void showsARegionThatHasNotEnded() throws Exception {
    Process job = Workloads.start(probed(), program, "stays", 300);
    assertThat(job.inputReader().readLine()).isEqualTo("here");

    RegionCounts region = region(read().getFirst(), "stays");
    assertThat(region.getWall()).isGreaterThanOrEqualTo(0.3);
    assertThat(overhead(region)).isCloseTo(0.5, within(0.1));
    release(job);
  }

  @Test
  void aNodeNamesRegionsBySymbolAndOnlyForItsOwnProcess() throws Exception {
    tables.close();
    tables = RegionTables.forNode(folder);
    Process job = Workloads.start(probed(), program, "stays", 1);
    assertThat(job.inputReader().readLine()).isEqualTo("here");
    ProbeClient task = ProbeClient.of((int) job.pid());

    assertThat(regionsOf(task.pid(), task.start() - 10).getRegionsList()).isEmpty();
    assertThat(region(regionsOf(task.pid(), task.start()), "stays").getInstances()).isOne();
    release(job);
  }

  @Test
  void givesTheNodesThreadIdsForAProcessInAContainer() throws Exception {
    Needs.that(
        Workloads.start(Map.of(), Needs.program("unshare"), "-pf", "true").waitFor() == 0,
        "the right to make a PID namespace");
    Process job =
        Workloads.start(probed(), "unshare", "-pf", "--mount-proc", program, "outlasts", 1);
    assertThat(job.inputReader().readLine()).isEqualTo("here");
    long pid = job.children().findFirst().orElseThrow().pid();

    assertThat(read().getFirst().getTidList())
        .hasSize(2)
        .contains((int) pid)
        .allMatch(tid -> Files.exists(Path.of("/proc/" + pid + "/task/" + tid)));
    release(job);
  }

  @Test
  void handsItsCountsToARestartedReader() throws Exception {
    Process job = Workloads.start(probed(), program, "outlasts", 4);
    assertThat(job.inputReader().readLine()).isEqualTo("here");
    tables.close();
    Thread.sleep(5100);
    tables = RegionTables.forOwnCommand(folder, new SourceLines());
    release(job);

    assertThat(region(read().getFirst(), "empty").getInstances()).isEqualTo(8);
  }

  @Test
  void staysOffWhenNobodyReads() throws Exception {
    tables.close();
    Map<String, String> verbose =
        Map.of(
            "OMP_TOOL_LIBRARIES", folder.library().toString(), "OMP_TOOL_VERBOSE_INIT", "stdout");

    assertThat(Workloads.run(verbose, program, "empty", 1)).contains("Found but not using");
  }

  private Map<String, String> probed() {
    return Map.of("OMP_TOOL_LIBRARIES", folder.library().toString());
  }

  private ProcessRegions observe(String workload, int number) throws Exception {
    assertThat(Workloads.run(probed(), program, workload, number)).isEmpty();
    List<ProcessRegions> processes = read();
    assertThat(processes).hasSize(1).allMatch(RegionLimits::allow);
    assertThat(read()).as("tables of ended processes").isEmpty();
    return processes.getFirst();
  }

  private List<ProcessRegions> read() {
    return tables.addTo(BARE_FRAME).getJobs(0).getProcessesList().stream()
        .map(ProcessSample::getRegions)
        .toList();
  }

  private ProcessRegions regionsOf(int pid, long start) {
    var job =
        JobSample.newBuilder().addProcesses(ProcessSample.newBuilder().setPid(pid).setStart(start));
    return tables
        .addTo(Frame.newBuilder().addJobs(job).build())
        .getJobs(0)
        .getProcesses(0)
        .getRegions();
  }

  private static void release(Process job) throws Exception {
    job.getOutputStream().write('\n');
    job.getOutputStream().close();
    assertThat(job.waitFor()).isZero();
  }

  private static double overhead(RegionCounts region) {
    return region.getSync() / region.getWall();
  }
}
