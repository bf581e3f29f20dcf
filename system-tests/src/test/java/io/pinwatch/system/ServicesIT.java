package io.pinwatch.system;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Frames;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Needs;
import io.pinwatch.testing.SimulatedNode;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The three services as processes of their own, around a real broker. */
class ServicesIT {
  private static final String FRAMES = "/api/v1/frames";
  private static final String REPORTS = "/api/v1/reports";
  private static final List<HttpEndpoint> ALERTMANAGERS =
      List.of(HttpEndpoint.onFreePort(null), HttpEndpoint.onFreePort(null));

  @TempDir static Path folder;
  private static Kafka kafka;
  private static Service ingest;
  private static Service analysis;
  private static Service alert;

  @BeforeAll
  static void start() throws Exception {
    kafka = Kafka.start(folder);
    var environment = new HashMap<>(kafka.environment());
    environment.put("PINWATCH_MUTE_RULES", "imbalance user=ada, all user=bench program=solver");
    environment.putAll(
        Map.of(
            "PINWATCH_FRAME_TOKEN", "frames",
            "PINWATCH_UPLOAD_TOKEN", "up,${loads}",
            "PINWATCH_READ_TOKEN", "reading",
            "PINWATCH_PARTITIONS", "3",
            "PINWATCH_REPLICA", "only",
            "PINWATCH_COMMIT_INTERVAL", "1s",
            "PINWATCH_PUBLIC_URL", "https://pinwatch.example/",
            "PINWATCH_ALERTMANAGER",
                ALERTMANAGERS.get(0).url() + "," + ALERTMANAGERS.get(1).url()));
    ingest = new Service(folder, "ingest", "frames", environment);
    analysis = new Service(folder, "analysis", "reading", environment);
    alert = new Service(folder, "alert", "reading", environment);
    Stream.of(ingest, analysis, alert).forEach(Service::awaitReady);
  }

  @AfterAll
  static void stop() throws Exception {
    Stream.of(ingest, analysis, alert).forEach(Service::close);
    kafka.close();
  }

  @Test
  void segmentsCloseSoonEnoughForKafkaToDeleteAndCompactThem() throws Exception {
    assertThat(kafka.setting("pinwatch.statuses", "segment.ms")).isEqualTo(100_000);
    assertThat(kafka.setting("pinwatch.frames", "segment.ms")).isEqualTo(3_600_000);
    assertThat(kafka.setting("pinwatch.analysis-nodes-changelog", "segment.ms"))
        .isEqualTo(3_600_000);
    assertThat(kafka.setting("pinwatch.analysis-jobs-changelog", "segment.bytes"))
        .isEqualTo(128 << 20);
  }

  @Test
  void twoNodesAreOneJobWithSeriesThatVanishAtItsEnd() {
    String id = "two nodes/\"é\"";
    var nodes = List.of(stacked("n1", id, 20), stacked("n2", id, 20));
    String label = "job_id=\"two nodes/\\\"é\\\"\"";

    play(nodes, 0, 20, 20);
    eventually()
        .until(() -> alert.site().series("pinwatch_finding_active", label, "oversub").size() == 1);
    assertThat(alert.site().series("pinwatch_job_cpu_seconds_total", label)).hasSize(1);
    JsonObject listed =
        eventually()
            .until(
                () -> analysis.site().json("/api/v1/jobs?node=n2").getJsonArray("jobs"),
                jobs -> !jobs.isEmpty())
            .getJsonObject(0);
    assertThat(listed.getString("id")).isEqualTo(id);
    assertThat(listed.getString("state")).isEqualTo("running");

    play(nodes, 21, 21, 21);
    Run run = analysis.site().awaitEnd(id);
    assertThat(run.nodes()).extracting(Node::name).containsExactly("n1", "n2");
    assertThat(run.metrics().threads()).isEqualTo(8);
    assertThat(run.metrics().cpuSeconds()).isEqualTo(40);
    eventually().until(() -> !alert.site().get("/metrics").body().contains(label));
  }

  @Test
  void everyAlertmanagerHearsOfAFindingAndOfItsEnd() throws IOException {
    var muted = new SimulatedNode("n3m", 4).runs("muted job", "bench", 4, 1, 1, 20);
    var nodes = List.of(muted, stacked("n3", "paged job", 20));
    try (var first = Alertmanager.start(folder, ALERTMANAGERS.get(0))) {
      play(nodes, 0, 20, 20);
      JsonObject firing =
          eventually().until(() -> first.firing("paged job"), all -> all.size() == 1).getFirst();
      assertThat(firing.getJsonObject("labels").getMap())
          .containsEntry("alertname", "PinwatchOversubscription")
          .containsEntry("cluster", "test")
          .containsEntry("user", "ada")
          .containsEntry("program", "solver")
          .containsKeys("cause", "severity");
      eventually()
          .until(
              () ->
                  !alert
                      .site()
                      .series("pinwatch_finding_active", "muted job", "muted=\"true\"")
                      .isEmpty());
      assertThat(first.firing("muted job")).isEmpty();
      assertThat(firing.getJsonObject("annotations").getString("fix")).isNotBlank();
      assertThat(firing.getJsonObject("annotations").getString("runbook_url"))
          .endsWith("/docs/findings.md#oversubscription");
      assertThat(firing.getString("generatorURL"))
          .matches("https://pinwatch.example/jobs/paged%20job~[0-9a-f]{12}");

      try (var late = Alertmanager.start(folder, ALERTMANAGERS.get(1))) {
        eventually().until(() -> late.firing("paged job").size() == 1);
        play(nodes, 21, 21, 21);
        eventually().until(() -> first.firing("paged job").isEmpty());
        eventually().until(() -> late.firing("paged job").isEmpty());
      }
    }
  }

  @Test
  void badFramesAndWrongTokensNeverReachKafka() {
    byte[] good = Frames.encode(stacked("n4", "refused", 9).frame(1));
    int frames = kafka.records("pinwatch.frames").size();
    int reports = kafka.records("pinwatch.reports").size();

    refused(ingest.site().withToken(null).post(FRAMES, good), 401, "token");
    refused(ingest.site().withToken("wrong").post(FRAMES, good), 401, "token");
    refused(ingest.site().withToken("reading").post(FRAMES, good), 403, "not allowed");
    refused(ingest.site().post(REPORTS, good), 403, "not allowed");
    refused(ingest.site().post(FRAMES, new byte[0]), 400, "frame");
    refused(ingest.site().post(FRAMES, new byte[] {'P', 'W', 99}), 503, "newer Pinwatch");
    refused(ingest.site().post(FRAMES, Arrays.copyOf(good, 40)), 400, "cut short");
    refused(ingest.site().post(FRAMES, good, Frames.AGE_HEADER, "-1"), 400, Frames.AGE_HEADER);
    refused(ingest.site().post(FRAMES, new byte[Frames.MAX_BYTES + 1]), 413, "16 MiB");
    refused(uploads().post(REPORTS + "?name=notes.txt", "hello".getBytes(UTF_8)), 400, "notes.txt");

    assertThat(kafka.records("pinwatch.frames")).hasSize(frames);
    assertThat(kafka.records("pinwatch.reports")).hasSize(reports);
  }

  @Test
  void onlyHealthIsOpenAndOnlyTheReadTokenReads() {
    for (Service service : List.of(ingest, analysis, alert)) {
      assertThat(service.site().withToken(null).get("/q/health/live").statusCode()).isEqualTo(200);
      refused(service.site().withToken(null).get("/metrics"), 401, "token");
      refused(service.site().withToken("frames").get("/metrics"), 403, "not allowed");
      assertThat(service.site().withToken("reading").get("/metrics").body()).contains("pinwatch_");
    }
    refused(analysis.site().withToken("frames").get("/api/v1/jobs"), 403, "not allowed");
    refused(analysis.site().get("/api/v1/jobs/nobody"), 404, "no job");
    refused(analysis.site().get("/api/v1/jobs?limit=0"), 400, "limit");
    refused(analysis.site().get("/api/v1/jobs?acount=x"), 400, "no parameter acount");
    refused(analysis.site().get("/api/v1/waste?by=colour"), 400, "by must be one of");
  }

  @Test
  void aServiceWithoutATokenRefusesToStart() {
    try (var open = new Service(folder, "ingest", null, kafka.environment())) {
      assertThat(open.program().awaitExit()).isNotZero();
      assertThat(open.program().output()).contains("no token is set");
    }
  }

  @Test
  void nothingAcknowledgedIsLostWhenTheAnalysisIsKilledAndLosesItsDisk() {
    // Each job is in two frames only, so no later frame can make up for a lost one.
    var node = new SimulatedNode("n5", 4);
    for (int job = 0; job < 30; job++) {
      node.runs("brief" + job, "crash", 2, 2, 2 * job, 2 * job + 1);
    }
    play(List.of(new SimulatedNode("silent", 4)), 0, 0, 60);
    play(List.of(node), 0, 20, 60);
    eventually().until(() -> isStored("brief9"));
    play(List.of(node), 21, 40, 60);
    analysis.crashAndRestart(Map.of("PINWATCH_STATE_DIR", "new-disk"));
    play(List.of(node), 41, 60, 60);

    for (int job = 0; job < 30; job++) {
      Run run = analysis.site().awaitEnd("brief" + job);
      assertThat(run.metrics().cpuSeconds()).isEqualTo(2);
      assertThat(run.nodes()).singleElement().matches(each -> each.metrics().threads() == 2);
    }
    eventually()
        .untilAsserted(
            () -> {
              assertThat(
                      analysis
                          .site()
                          .json("/api/v1/jobs?user=crash&state=ended")
                          .getInteger("total"))
                  .isEqualTo(30);
              assertThat(
                      analysis
                          .site()
                          .json("/api/v1/waste?key=crash")
                          .getJsonObject("total")
                          .getMap())
                  .containsEntry("jobs", 30)
                  .containsEntry("cpu_seconds", 60.0);
            });
    eventually()
        .until(
            () ->
                analysis
                        .site()
                        .series("pinwatch_node_last_sample_timestamp_seconds", "silent")
                        .size()
                    == 1);
  }

  @Test
  void aLargeReportTravelsInPartsAndBecomesAJobOnce() {
    play(List.of(stacked("n6", "saved", 10)), 0, 11, 11);
    var noise = new byte[2 << 20];
    new Random(1).nextBytes(noise);
    Run saved = analysis.site().awaitEnd("saved").withNote(HexFormat.of().formatHex(noise));
    saved =
        saved.withConfiguration(
            new Configuration("/home/ada/solver hush", null, "/home/ada", Map.of()));
    byte[] file = RunJson.bytes(List.of(saved));

    List<String> ids = uploads().upload(file);
    Run run = analysis.site().awaitEnd(ids.getFirst());
    assertThat(run.notes()).isEqualTo(saved.notes());
    assertThat(run.findings()).isNotEmpty();
    assertThat(run.configuration()).isEqualTo(new Configuration("solver", null, null, Map.of()));
    assertThat(uploads().upload(RunJson.bytes(List.of(saved.withoutArguments())))).isEqualTo(ids);
    eventually()
        .until(() -> !alert.site().series("pinwatch_job_wait_ratio", ids.getFirst()).isEmpty());
    assertThat(alert.site().series("pinwatch_finding_active", ids.getFirst())).isEmpty();
    for (String topic : List.of("pinwatch.reports", "pinwatch.analysis-reports-changelog")) {
      assertThat(eventually().until(() -> kafka.records(topic), records -> records.size() > 2))
          .allMatch(record -> record.serializedValueSize() < 900 << 10);
    }
  }

  @Test
  void withoutKafkaNothingIsAcknowledgedAndAfterwardsAllGoesOn() throws Exception {
    var nodes = List.of(stacked("n9", "outage", 10));
    byte[] frame = Frames.encode(nodes.getFirst().frame(5));
    play(nodes, 0, 4, 4);
    kafka.duringOutage(
        () -> {
          HttpResponse<String> answer = ingest.site().post(FRAMES, frame);
          refused(answer, 503, "Kafka");
          assertThat(answer.headers().firstValue("Retry-After")).isPresent();
        });

    eventually().until(() -> ingest.site().post(FRAMES, frame).statusCode() == 204);
    play(nodes, 6, 10, 10);
    eventually().until(() -> !alert.site().series("pinwatch_job_info", "outage").isEmpty());
    play(nodes, 11, 11, 11);
    assertThat(analysis.site().awaitEnd("outage").metrics().cpuSeconds()).isEqualTo(10);
  }

  @Test
  void aForeignRecordBecomesADeadLetter() throws Exception {
    kafka.write("pinwatch.frames", "test/n7", "not ours".getBytes(UTF_8));
    play(List.of(stacked("n7", "after poison", 2)), 0, 3, 3);

    analysis.site().awaitEnd("after poison");
    eventually().until(() -> kafka.records("pinwatch.dead-letters").size() == 1);
  }

  @Test
  void prometheusCanReadTheSeries() throws IOException {
    Path promtool = Needs.program("promtool");
    play(List.of(stacked("n8", "linted", 99)), 0, 10, 10);
    eventually().until(() -> !alert.site().series("pinwatch_finding_active", "linted").isEmpty());

    for (Service service : List.of(ingest, analysis, alert)) {
      String ours =
          service
              .site()
              .withToken("reading")
              .get("/metrics", "Accept", "text/plain")
              .body()
              .lines()
              .filter(line -> line.contains("pinwatch_"))
              .collect(Collectors.joining("\n", "", "\n"));
      try (var check =
          Program.start(folder, Map.of(), List.of("" + promtool, "check", "metrics"))) {
        try (var input = check.process().getOutputStream()) {
          input.write(ours.getBytes(UTF_8));
        }
        check.awaitSuccess();
      }
    }
  }

  private static boolean isStored(String job) {
    return kafka.records("pinwatch.analysis-jobs-changelog").stream()
        .anyMatch(record -> record.key().startsWith("job/" + job + "~"));
  }

  private static HttpEndpoint uploads() {
    return ingest.site().withToken("up,${loads}");
  }

  private static SimulatedNode stacked(String node, String job, int seconds) {
    return new SimulatedNode(node, 4).runs(job, "ada", 4, 1, 0, seconds);
  }

  /** Sends the frames of some seconds, as if the nodes' clocks now stood at another. */
  private static void play(List<SimulatedNode> nodes, int from, int to, int now) {
    for (int second = from; second <= to; second++) {
      for (SimulatedNode node : nodes) {
        String age = Integer.toString((now - second) * 1000);
        var answer =
            ingest.site().post(FRAMES, Frames.encode(node.frame(second)), Frames.AGE_HEADER, age);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
      }
    }
  }

  private static void refused(HttpResponse<String> answer, int status, String reason) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    assertThat(answer.body()).contains(reason);
  }
}
