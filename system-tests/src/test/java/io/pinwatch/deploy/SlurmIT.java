package io.pinwatch.deploy;

import static io.pinwatch.deploy.Sandbox.join;
import static io.pinwatch.system.HttpEndpoint.eventuallyWhile;
import static io.pinwatch.testing.Replay.only;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import io.pinwatch.system.Cores;
import io.pinwatch.system.Fixes;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that a real Slurm starts, as {@code pinwatch up} sees them with no wrapper. */
class SlurmIT {
  private static final String URL = "http://127.0.0.1:8080";
  private static final Path TEAM =
      Program.CHECKOUT.resolve("system-tests/src/test/resources/io/pinwatch/command/team.c");

  private static Sandbox sandbox;
  private static SlurmScripts scripts;
  private static Slurm slurm;
  private static Program up;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Cores.two();
    sandbox = new Sandbox(folder);
    sandbox.run(List.of("" + Needs.program("gcc"), "-O1", "-fopenmp", "" + TEAM, "-o", "team"));
    scripts = new SlurmScripts(sandbox);
    slurm = new Slurm(sandbox, scripts);
    up =
        sandbox.start(
            Map.of(
                "PINWATCH_TOKEN",
                RunningUp.TOKEN,
                "PINWATCH_IDLE_SECONDS",
                "8",
                "PINWATCH_WINDOW_SECONDS",
                "5"),
            join(Program.launcher(Program.CHECKOUT), "up", "--data", "data"));
    sandbox.awaitAnswer(URL + "/q/health/ready", up);
    // Until it has warmed up, Pinwatch itself would be a neighbour of the jobs.
    finish("sleep 8");
  }

  @AfterAll
  static void stop() {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @Test
  void aTaskThatIsGivenOneOfTheJobsCores() {
    String script = "OMP_NUM_THREADS=2 %s --ntasks=1 --exact ./team 6";

    Run faulty = finish(script.formatted("srun --cpus-per-task=1"));

    String fix = Fixes.toType(only(Cause.NARROW_MASK, faulty), "srun").getFirst();
    assertThat(finish(script.formatted(fix)).findings()).isEmpty();
  }

  @Test
  void twoRanksBoundToOneCore() {
    String script = "OMP_NUM_THREADS=1 %s ./team 6";

    Run faulty = finish(script.formatted("srun --cpu-bind=map_cpu:0,0"));

    assertThat(faulty.job().scheduler()).isEqualTo("slurm");
    assertThat(faulty.nodes().getFirst().processes())
        .filteredOn(process -> "team".equals(process.threads().getFirst().name()))
        .extracting(ProcessRun::rank)
        .containsExactlyInAnyOrder(0, 1);
    String fix = Fixes.toType(only(Cause.OVERLAP, faulty), "srun").getFirst();
    assertThat(finish(script.formatted(fix)).findings()).isEmpty();
  }

  @Test
  void aScriptHasItsDetailsAndKeepsItsGrantWhereverItBindsItsProgram() {
    String id = slurm.submit("-n 1 -J md -A bio -a 3", "OMP_NUM_THREADS=1 taskset -c 1 ./team 3");

    Run run = await(id, seen -> seen.job().state() == Job.State.ENDED);

    assertThat(run.job())
        .extracting(Job::name, Job::account, Job::partition, Job::arrayId, Job::arrayIndex)
        .containsExactly("md", "bio", "all", id, "3");
    assertThat(run.nodes().getFirst().allocation()).isEqualTo("0");
    assertThat(run.nodes().getFirst().processes()).extracting(ProcessRun::rank).containsOnlyNulls();
  }

  @Test
  void aSuspendedJobIsNotBlamedForIdleCoresWhileTheJobInItsPlaceIs() {
    String suspended = slurm.submit("OMP_NUM_THREADS=1 srun ./team 100");
    try {
      await(suspended, run -> run.metrics().cpuSeconds() > 2);
      slurm.run("scontrol suspend " + suspended);

      only(Cause.TOO_FEW_THREADS, finish("OMP_NUM_THREADS=1 ./team 15"));

      assertThat(job(suspended).notes()).anyMatch(note -> note.contains("suspended"));
      assertThat(job(suspended).findings()).isEmpty();
    } finally {
      slurm.run("scancel " + suspended);
    }
  }

  @Test
  void anArrayIsFollowedFromSbatchToItsMailItsOutputAndItsWaste() throws IOException {
    scripts.turnOn(URL, 2);
    try {
      String id =
          slurm.submit(
              "-n 1 -c 2 -A physics -a 1-2 -o out-%a --mail-type=END --mail-user=ada@example.org",
              "OMP_NUM_THREADS=2 taskset -c 0 ./team 6");

      eventuallyWhile(up)
          .pollInterval(Duration.ofSeconds(2))
          .until(() -> !scripts.mailsWith(id + "_*").isEmpty());
      assertThat(scripts.mailsWith(id + "_*"))
          .singleElement()
          .asString()
          .startsWith("ada@example.org: Slurm Array Summary")
          .contains("2 jobs in array " + id, "(narrow-mask) in 2 jobs of team")
          .containsOnlyOnce("Fix: ");
      for (int index : List.of(1, 2)) {
        Path output = sandbox.folder().resolve("out-" + index);
        Sandbox.await(
            up,
            () ->
                assertThat(output)
                    .content()
                    .contains(
                        "Job " + id + "_" + index + " (wrap) ran for",
                        "(narrow-mask)",
                        "Report: " + URL + "/jobs/"));
        assertThat(output).content().containsOnlyOnce("Pinwatch: ");
      }
      assertThat(slurm.run("scontrol show job " + id))
          .contains("JobState=COMPLETED")
          .doesNotContain("AdminComment");

      double wasted =
          Stream.of("_1", "_2")
              .flatMap(index -> job(id + index).findings().stream())
              .mapToDouble(Finding::wasteOrZero)
              .sum();
      JsonObject row =
          new JsonObject(ask("waste --by account --format json"))
              .getJsonArray("rows")
              .getJsonObject(0);
      assertThat(row.getMap()).containsEntry("key", "physics").containsEntry("jobs", 2);
      assertThat(row.getDouble("wasted_core_seconds")).isPositive().isCloseTo(wasted, within(0.5));
      assertThat(ask("jobs --account physics"))
          .contains(id + "_1", id + "_2", "narrow-mask")
          .hasLineCount(3);
      assertThat(ask("job " + id + "_2 --format html")).contains("<html", "narrow-mask");
      assertThat(ask("job " + id + "_2 --user nobody 2>&1 || echo status $?"))
          .contains("has no job", "status 2");

      sandbox.run(List.of(scripts.path("weekly-digest")));
      assertThat(scripts.mailsWith("this week"))
          .singleElement()
          .asString()
          .startsWith("root: ")
          .containsOnlyOnce("array " + id);
    } finally {
      scripts.turnOff();
    }
  }

  @Test
  void withoutItsServerAJobEndsAndItsMailComes() throws IOException {
    scripts.turnOn("http://127.0.0.1:8099", 0);
    try {
      String id = slurm.submit("-n 1 -o quiet --mail-type=BEGIN,END", "true");

      eventuallyWhile(up).until(() -> scripts.mailsWith("Job_id=" + id + " ").size() == 2);
      assertThat(scripts.mailsWith("Job_id=" + id + " "))
          .allMatch(mail -> mail.lines().count() == 1);
      Sandbox.await(up, () -> assertThat(slurm.run("sinfo -h -o %T")).isEqualTo("idle"));
      assertThat(sandbox.folder().resolve("quiet")).isEmptyFile();
    } finally {
      scripts.turnOff();
    }
  }

  private static String ask(String command) {
    return sandbox.shell(
        "PINWATCH_SERVER=%s PINWATCH_TOKEN=%s %s %s"
            .formatted(URL, RunningUp.TOKEN, scripts.path("pinwatch"), command));
  }

  private static Run finish(String script) {
    return await(slurm.submit(script), run -> run.job().state() == Job.State.ENDED);
  }

  private static Run await(String id, Predicate<Run> condition) {
    // Each look starts processes, which take from the cores that the job is judged on.
    eventuallyWhile(up)
        .pollInterval(Duration.ofSeconds(2))
        .untilAsserted(() -> assertThat(job(id)).matches(condition));
    return job(id);
  }

  private static Run job(String id) {
    String json = sandbox.get(URL + "/api/v1/jobs/" + id, "--oauth2-bearer", RunningUp.TOKEN);
    return RunJson.read(id, json.getBytes(UTF_8)).getFirst();
  }
}
