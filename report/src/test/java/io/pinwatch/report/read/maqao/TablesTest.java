package io.pinwatch.report.read.maqao;

import static io.pinwatch.report.read.maqao.SamplePages.BY_PU;
import static io.pinwatch.report.read.maqao.SamplePages.BY_THREAD;
import static io.pinwatch.report.read.maqao.SamplePages.CATEGORIES;
import static io.pinwatch.report.read.maqao.SamplePages.REGIONS;
import static io.pinwatch.report.read.maqao.SamplePages.SAMPLES;
import static io.pinwatch.report.read.maqao.SamplePages.TOPOLOGY;
import static io.pinwatch.report.read.maqao.SamplePages.html;
import static io.pinwatch.report.read.maqao.SamplePages.read;
import static io.pinwatch.report.read.maqao.SamplePages.thread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Counters;
import io.pinwatch.run.Finding;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TablesTest {
  @Test
  void topology() {
    Run run = read(TOPOLOGY).getFirst();
    assertThat(run.name()).isEqualTo("heat");
    assertThat(run.nodes().getFirst().processes())
        .extracting(ProcessRun::pid, ProcessRun::rank)
        .containsExactly(tuple(40, 0), tuple(41, 1));
    assertThat(thread(run, 42))
        .isEqualTo(
            new ThreadRun(
                42,
                null,
                1,
                Counters.NONE.with(ThreadCounter.CPU, 1100.0),
                null,
                1240.0,
                0.8871,
                9.5,
                0.5,
                620.0,
                null,
                List.of()));
    assertThat(run.metrics().cpuSeconds()).isEqualTo(3500);
    assertThat(run.metrics().waitRatio()).isNull();
    assertThat(run.notes()).isEmpty();
  }

  @Test
  void settingsThatRanTogetherAreParted() {
    assertThat(read(TOPOLOGY).getFirst().configuration())
        .isEqualTo(
            new Configuration(
                "<executable> --grid 4,4",
                "mpirun -np 2",
                ".",
                Map.of("OMP_DYNAMIC", "FALSE", "GOMP_SPINCOUNT", "0", "OMP_NUM_THREADS", "2")));
  }

  @Test
  void columnsAreFoundByName() {
    Run run = read("Time (s);Coverage;ID\n2;;Node a\n2;;Process 5\n1.5;x;Thread 6\n").getFirst();
    assertThat(run.name()).isEqualTo("page");
    assertThat(run.notes())
        .containsExactly("These columns of the report were not read: 'Coverage'.");
    assertThat(thread(run, 6).cpuSeconds()).isEqualTo(1.5);
    assertThat(thread(run, 6).elapsedSeconds()).isNull();
  }

  @Test
  void puCenteredSharesAreOfTheirParents() {
    Run run = read(BY_PU).getFirst();
    assertThat(thread(run, 42).pus()).containsExactly(new PuShare(2, 0), new PuShare(4, 1));
    assertThat(thread(run, 42).share()).isCloseTo(0.6573 * 0.4782, within(1e-9));
    assertThat(thread(run, 42).cpuSeconds()).isNull();
    assertThat(run.nodes().getFirst().pus())
        .extracting(Pu::pu, Pu::core)
        .containsExactly(
            tuple(0, 0), tuple(1, 1), tuple(2, 2), tuple(4, 0), tuple(5, 1), tuple(6, 2));
    assertThat(run.findings()).extracting(Finding::cause).containsExactly(Cause.PACKED);
  }

  @Test
  void threadCenteredHasNoTimes() {
    Run run = read(BY_THREAD).getFirst();
    assertThat(thread(run, 42).pus()).containsExactly(new PuShare(2, 0.005), new PuShare(4, 0.995));
    assertThat(thread(run, 42).share()).isNull();
    assertThat(run.nodes().getFirst().pus()).extracting(Pu::share).containsOnlyNulls();
    assertThat(run.metrics().loadBalance()).isNull();
  }

  @Test
  void aThreadWithoutSamplesHasNoPus() {
    Run run = read(BY_THREAD.replace("○Core L#0 - P#0\t100.00\n", "")).getFirst();
    assertThat(thread(run, 40).pus()).isEmpty();
  }

  @Test
  void regionsOfSeveralRuns() {
    List<Run> runs = read(REGIONS);
    assertThat(runs)
        .extracting(
            Run::name,
            run -> run.regions().size(),
            run -> run.nodes().getFirst().processes().size())
        .containsExactly(tuple("small", 1, 1), tuple("large", 2, 2));
    assertThat(runs.getFirst().regions().getFirst().syncSeconds()).isEqualTo(12.5e-6);
    assertThat(runs.getLast().regions().getFirst())
        .isEqualTo(
            new Region(
                "relax",
                "heat.c:31",
                2,
                null,
                "heat:0x4a0",
                null,
                null,
                null,
                null,
                75.0,
                15.1,
                null,
                0.2,
                null,
                1.24,
                0.8));
    assertThat(runs.getLast().findings()).extracting(Finding::cause).containsExactly(Cause.REGION);
    assertThat(runs.getLast().metrics().threads()).isNull();
    assertThat(runs.getLast().metrics().cpuSeconds()).isNull();
  }

  @Test
  void regionsUnderOneHeader() {
    Run run =
        read("function name;source location;walltime sum (s)\nrelax;heat.c:31;2.5\n").getFirst();
    assertThat(run.regions().getFirst().wallSeconds()).isEqualTo(2.5);
  }

  @Test
  void categoriesAreAbsoluteOrPercentages() {
    Run run = read(CATEGORIES).getFirst();
    assertThat(thread(run, 42).counters().seconds(ThreadCounter.OPENMP)).isEqualTo(550);
    assertThat(thread(run, 42).startSeconds()).isEqualTo(9.5001);
    Run older = read("Node;Process;Thread;MPI (%);Time (s);\ncn7;40;40;25;8;\n").getFirst();
    assertThat(thread(older, 40).counters().seconds(ThreadCounter.MPI)).isEqualTo(2);
    assertThat(thread(older, 40).counters().seconds(ThreadCounter.OPENMP)).isNull();
  }

  @Test
  void samplesCountPusFromOne() {
    assertThat(thread(read(SAMPLES).getFirst(), 40).pus()).containsExactly(new PuShare(0, 1));
  }

  @Test
  void tablesOfOneRunAreJoined() {
    List<Run> runs = read(BY_PU + TOPOLOGY + REGIONS + BY_THREAD);
    assertThat(runs).extracting(run -> run.regions().size()).containsExactly(2, 1);
    assertThat(runs.getFirst().metrics().threads()).isEqualTo(3);
    assertThat(thread(runs.getFirst(), 42).pus()).contains(new PuShare(2, 0.005));
    assertThat(runs.getFirst().nodes().getFirst().pus()).hasSize(6);
  }

  @Test
  void runsWithTheSameIdsStayApart() {
    String slower = TOPOLOGY.replace("1100.00", "1111.00");
    assertThat(read(html(TOPOLOGY, slower, BY_PU, BY_PU)))
        .extracting(
            Run::name, run -> thread(run, 42).cpuSeconds(), run -> thread(run, 42).pus().size())
        .containsExactly(tuple("run_0", 1100.0, 2), tuple("run_1", 1111.0, 2));
  }

  @Test
  void nodesMayShareIds() {
    Run run =
        read("ID\tTime(s)\nNode a\t1\nPID 5\t1\nTID 5\t1\nNode b\t2\nPID 5\t2\nTID 5\t2")
            .getFirst();
    assertThat(run.metrics().nodes()).isEqualTo(2);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(3);
  }
}
