package io.pinwatch.collector.regions;

import static io.pinwatch.collector.regions.Workloads.BARE_FRAME;
import static io.pinwatch.collector.regions.Workloads.region;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.regions.RegionRows;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Needs;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionSums;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ProbedCommandTest {
  private static final String ONE_REGION =
      """
      #include <unistd.h>
      int main(void) {
      #pragma omp parallel
        usleep(1);
      }
      """;

  @TempDir static Path built;
  private static Path gccProgram;

  @BeforeAll
  static void build() throws Exception {
    gccProgram = Workloads.build(built.resolve("with gcc"), "gcc", "-g", "-O1");
  }

  @Test
  void runsAGccProgramOnLlvmsRuntimeAndLeavesNoFiles() throws Exception {
    Path library;
    try (ProbedCommand probe = probe(gccProgram)) {
      library = Path.of(probe.variables().get("OMP_TOOL_LIBRARIES"));
      Workloads.run(probe.variables(), gccProgram, "lopsided", 2);

      ProcessRegions process = regions(probe);
      assertThat(probe.obstacle()).isEmpty();
      assertThat(process.getReplacesLibgomp()).isTrue();
      assertThat(region(process, "lopsided").getInstances()).isEqualTo(2);
    }
    assertThat(library.getParent()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OMP_DYNAMIC=false",
        "OMP_PROC_BIND=true",
        "OMP_PROC_BIND=spread",
        "OMP_PROC_BIND=false OMP_PLACES=threads",
        "OMP_PLACES=cores",
        "OMP_PLACES={0},{0},{1},{1}",
        "OMP_PLACES={0},{0},{1},{1} OMP_PROC_BIND=TRUE",
        "OMP_PLACES={0},{1} GOMP_CPU_AFFINITY=1,0",
        "GOMP_CPU_AFFINITY=1,0",
        "GOMP_CPU_AFFINITY=1,0 OMP_PROC_BIND=true",
        "KMP_AFFINITY=compact"
      })
  void threadsKeepThePlacesThatLibgompGivesThem(String settings) throws Exception {
    Needs.that(Workloads.start(Map.of(), "taskset", "-c", "1", "true").waitFor() == 0, "PU 1");
    var variables = new HashMap<String, String>();
    for (String setting : settings.split(" ", -1)) {
      variables.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    String underGcc = Workloads.run(variables, gccProgram, "masks", 2);

    try (ProbedCommand probe = probe(gccProgram)) {
      variables.putAll(probe.variables());
      assertThat(Workloads.run(variables, gccProgram, "masks", 2)).isEqualTo(underGcc);
      assertThat(regions(probe).getReplacesLibgomp()).isTrue();
    }
  }

  @Test
  void aStrippedProgramsRegionsHaveOnlyAnAddress() throws Exception {
    Path program = Workloads.buildText(ONE_REGION, built.resolve("stripped"), "gcc", "-s");
    try (ProbedCommand probe = probe(program)) {
      Workloads.run(probe.variables(), program);

      assertThat(region(regions(probe), "").getAddress()).startsWith("stripped:0x");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  @EnabledOnOs(architectures = "amd64")
  void aRegionThatEndsAnOptimisedFunctionIsNotPutInItsCaller(String compiler) throws Exception {
    String source =
        """
        #include <unistd.h>
        __attribute__((noinline)) void last(void) {
        #pragma omp parallel
          usleep(1);
        }
        int main(void) { last(); }
        """;
    Path program = Workloads.buildText(source, built.resolve("tail-" + compiler), compiler, "-O2");
    try (ProbedCommand probe = probe(program)) {
      Workloads.run(probe.variables(), program);

      assertThat(region(regions(probe), "last").getInstances()).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2", "-O2 -fno-pie -no-pie", "-O3 -fno-plt"})
  @EnabledOnOs(architectures = "amd64")
  void eachOfGccsRegionsHasItsOwnLine(String flags) throws Exception {
    Needs.program("addr2line");
    String source =
        """
        #include <unistd.h>
        static void rest(void) { usleep(3); }
        __attribute__((noinline)) void step(int n) {
          for (int i = 0; i < n; i++) {
            _Pragma("omp parallel") usleep(1);
            _Pragma("omp parallel for") for (int j = 0; j < n; j++) usleep(2);
          }
          _Pragma("omp parallel") rest();
        }
        int main(int argc, char **argv) { step(argc + 1); }
        """;
    Path folder = Files.createTempDirectory(built, "lines");
    Path program =
        Workloads.buildText(source, folder.resolve("three"), "gcc", ("-g " + flags).split(" ", -1));
    try (ProbedCommand probe = probe(program)) {
      Workloads.run(probe.variables(), program);
      List<Region> rows =
          RegionRows.of(
              RegionSums.newBuilder().addAllRegions(regions(probe).getRegionsList()).build(), 1);

      assertThat(
              probe
                  .locate(Run.unmeasured("three", Configuration.UNKNOWN, List.of(), rows))
                  .regions())
          .extracting(region -> region.function() + " " + region.location())
          .containsExactlyInAnyOrder("step three.c:5", "step three.c:6", "step three.c:8");
    }
  }

  @Test
  void explainsAStaticProgram() throws Exception {
    Path program = Workloads.buildText(ONE_REGION, built.resolve("still"), "gcc", "-static");
    try (ProbedCommand probe = probe(program)) {
      assertThat(probe.whyNone()).contains("still is linked statically");
    }
  }

  @Test
  void aProgramThatNeedsMoreThanLlvmOffersKeepsItsRuntime() throws Exception {
    String source = "int acc_get_num_devices(int); int main(void) { acc_get_num_devices(0); }";
    Path program = Workloads.buildText(source, built.resolve("offloads"), "gcc");
    try (var probe = new ProbedCommand(List.of("env", program.toString()), System.getenv())) {
      assertThat(probe.whyNone()).contains("offloads needs OACC_2.0");
      Workloads.run(probe.variables(), program);
    }
  }

  @Test
  void theBuildGoesOnWithoutACompiler() throws Exception {
    Path bin = Files.createDirectory(built.resolve("bin"));
    for (String tool : List.of("bash", "dirname", "readlink", "mkdir", "rm")) {
      Files.writeString(bin.resolve(tool), "#!/bin/sh\nexec " + Needs.program(tool) + " \"$@\"\n")
          .toFile()
          .setExecutable(true);
    }
    Workloads.run(
        Map.of("PATH", bin.toString(), "CC", ""), Workloads.PROBE.resolve("main/build.sh"), bin);

    assertThat(bin.resolve("missing.txt")).content().contains("install gcc or clang");
  }

  private static ProbedCommand probe(Path program) throws Exception {
    return new ProbedCommand(List.of(program.toString()), System.getenv());
  }

  private static ProcessRegions regions(ProbedCommand probe) {
    return probe.addTo(BARE_FRAME).getJobs(0).getProcesses(0).getRegions();
  }
}
