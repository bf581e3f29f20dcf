package io.pinwatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Starts {@code up} on a data folder that release 0.1.0 wrote. The archive also holds that
 * release's answers, in {@code list.json} and in one file for each job: two runs of "solver", the
 * job "lasting" that ran when it stopped, and an upload of the second run.
 */
class UpgradeIT {
  @TempDir Path folder;

  @Test
  void whatTheFirstReleaseStoredOpensWholeAndIsListedAndFound() throws Exception {
    Path archive = Path.of(getClass().getResource("up-0.1.0.tar.gz").toURI());
    try (var tar = Program.start(folder, Map.of(), List.of("tar", "-xzf", archive.toString()))) {
      tar.awaitSuccess();
    }
    List<String> ids = idsIn(new JsonObject(Files.readString(folder.resolve("list.json"))));

    try (var up = new RunningUp(folder, Map.of("PINWATCH_HISTORY", "36500d"))) {
      HttpEndpoint site = up.site();
      HttpEndpoint.eventually()
          .untilAsserted(
              () ->
                  assertThat(idsIn(site.json("/api/v1/jobs?node=node1")))
                      .hasSize(4)
                      .containsExactlyInAnyOrderElementsOf(ids));
      for (String id : ids) {
        Run before = RunJson.read(id, Files.readAllBytes(folder.resolve(id + ".json"))).getFirst();
        Run after = site.job(id).orElseThrow();
        assertThat(after.threads().map(ThreadRun::tid))
            .isNotEmpty()
            .containsExactlyElementsOf(before.threads().map(ThreadRun::tid).toList());
        assertThat(after.findings())
            .extracting(Finding::cause)
            .isEqualTo(before.findings().stream().map(Finding::cause).toList());
        if (!before.job().isRunning()) {
          assertThat(after.metrics().cpuSeconds()).isEqualTo(before.metrics().cpuSeconds());
        }
      }
      assertThat(idsIn(site.json("/api/v1/jobs?q=solv"))).hasSize(3).doesNotContain("lasting");

      String former = site.job("solver").orElseThrow().job().permanentId();
      up.startJob("solver", "sleep", "60");
      site.awaitJob("solver", run -> run.job().isRunning());
      assertThat(site.job(former).orElseThrow().job().id()).isEqualTo(former);
      assertThat(up.server().output()).doesNotContain("pinwatch: ");
    }
  }

  private static List<String> idsIn(JsonObject list) {
    return list.getJsonArray("jobs").stream()
        .map(job -> ((JsonObject) job).getString("id"))
        .toList();
  }
}
