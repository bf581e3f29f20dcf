package io.pinwatch.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenMP regions as users get them: from {@code run}, {@code scale} and {@code up}. */
class RegionsIT {
  private static final Map<String, String> PASSIVE = Map.of("OMP_WAIT_POLICY", "passive");

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    String source = Program.CHECKOUT.resolve("ompt-probe/src/test/c/workloads.c").toString();
    for (String compiler : List.of("gcc", "clang")) {
      Needs.program(compiler);
      succeeds(compiler, "-g", "-fopenmp", source, "-o", "by-" + compiler);
    }
  }

  @Test
  void runNamesTheRegionAndItsLine() throws IOException {
    String output = pinwatch(0, "run --regions --json run.json -- ./by-gcc lopsided 55");

    Run run = saved("run.json").getFirst();
    assertThat(output).contains("in place of GCC's libgomp");
    assertThat(run.regions()).extracting(Region::function).containsExactly("lopsided");
    assertThat(run.regions().getFirst().instances()).isEqualTo(55);
    assertThat(run.findings()).extracting(Finding::cause).containsExactly(Cause.REGION);
    assertThat(run.findings().getFirst().summary()).contains("in lopsided (workloads.c:");
    assertThat(run.nodes().getFirst().processes().getFirst().threads())
        .extracting(ThreadRun::ompThread)
        .containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void theShortProgramsOfAScriptAllCount() throws IOException {
    Files.writeString(folder.resolve("batch"), "for i in $(seq 40); do ./by-clang empty 5; done");
    pinwatch(0, "run --regions --json batch.json -- sh batch");

    assertThat(saved("batch.json").getFirst().regions())
        .extracting(Region::instances)
        .containsExactly(200.0);
  }

  @Test
  void aProgramThatIsBuiltAgainGetsNoLinesFromTheNewFile() throws IOException {
    Files.writeString(
        folder.resolve("rebuild"), "cp by-clang a.out; ./a.out lopsided 20; cp by-gcc a.out");
    pinwatch(0, "run --regions --json rebuilt.json -- sh rebuild");

    Region region = saved("rebuilt.json").getFirst().regions().getFirst();
    assertThat(region.function()).isEqualTo("lopsided");
    assertThat(region.location()).isNull();
  }

  @Test
  void ranksAreAveraged() throws IOException {
    Needs.program("mpirun");
    Needs.that(
        Program.start(folder, Map.of(), List.of("unshare", "-n", "true")).awaitExit() == 0,
        "the right to make a network namespace");
    Files.writeString(
        folder.resolve("launch"),
        "ip link set lo up && mpirun --allow-run-as-root --oversubscribe"
            + " -np 1 ./by-gcc lopsided 6 : -np 1 ./by-gcc lopsided 8");
    pinwatch(0, "run --regions --json ranks.json -- unshare -n sh launch");

    assertThat(saved("ranks.json").getFirst().regions())
        .extracting(Region::instances)
        .containsExactly(7.0);
  }

  @Test
  void aCommandWithoutRegionsRunsAndSaysSo() {
    assertThat(pinwatch(1, "run --regions -- false")).contains("No OpenMP regions");
  }

  @Test
  void scaleNamesTheRegionThatDoesNotScale() throws IOException {
    String output =
        pinwatch(
            0, "scale --threads 2,4 --regions --json s.json --html s.html ./by-clang lopsided 4");

    assertThat(output).contains("run 2 of 2, 4 threads", "First to stop scaling: lopsided");
    assertThat(saved("s.json").getLast().regions().getFirst().scalingEfficiency())
        .isCloseTo(0.5, within(0.15));
    assertThat(folder.resolve("s.html")).content().contains("lopsided");
  }

  @Test
  void scaleKeepsTheRunsBeforeOneThatFails() throws IOException {
    pinwatch(1, "scale --threads 1,2,3,4 --json cut.json -- test {threads} -ne 3");

    assertThat(saved("cut.json")).extracting(Run::name).containsExactly("1 thread", "2 threads");
    assertThat(pinwatch(2, "scale --threads 1,0 -- true")).contains("counts from 1 to");
  }

  @Test
  void oneVariableBringsRegionsToTheApiThePageAndPrometheus() {
    try (var up = new RunningUp(folder)) {
      Path probe = folder.resolve("data/probe/libpinwatch-probe.so");
      up.startJob("omp", "env", "OMP_TOOL_LIBRARIES=" + probe, "./by-clang", "lopsided", "900");

      Run run =
          up.site()
              .awaitJob(
                  "omp", job -> job.findings().stream().anyMatch(f -> f.cause() == Cause.REGION));
      assertThat(up.server().output()).contains("OMP_TOOL_LIBRARIES=" + probe);
      assertThat(run.regions().getFirst().overhead()).isCloseTo(0.4, within(0.1));
      assertThat(up.site().get("/jobs/omp").body()).contains("in lopsided (by-clang:0x");
      HttpEndpoint.eventually()
          .until(
              () ->
                  up.site()
                          .series("pinwatch_region_overhead_ratio", "\"omp\"", "\"lopsided\"")
                          .size()
                      == 1);
    }
  }

  private static String pinwatch(int status, String arguments) {
    try (var program = Program.pinwatch(folder, PASSIVE, arguments.split(" ", -1))) {
      assertThat(program.awaitExit()).as(program::output).isEqualTo(status);
      return program.output();
    }
  }

  private static void succeeds(String... command) {
    try (var program = Program.start(folder, Map.of(), List.of(command))) {
      program.awaitSuccess();
    }
  }

  private static List<Run> saved(String name) throws IOException {
    return RunJson.read(name, Files.readAllBytes(folder.resolve(name)));
  }
}
