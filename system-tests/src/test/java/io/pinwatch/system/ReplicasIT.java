package io.pinwatch.system;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Frames;
import io.pinwatch.testing.LocalPostgres;
import io.pinwatch.testing.Needs;
import io.pinwatch.testing.SimulatedNode;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two replicas each of the analysis and the alert service, which fail one after another while badly
 * placed jobs run. The replicas of the analysis talk over TLS, and share a PostgreSQL.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicasIT {
  private static final int FOREVER = 100_000;
  // Enough of each that both replicas have some.
  private static final List<String> STEADY = names("steady");
  private static final List<String> FIRST_TO_END = names("early");
  private static final List<String> NEXT_TO_END = names("late");
  private static final List<String> WIDE_NODES = names("wide");
  private static final int JOBS = 3 * STEADY.size() + 1;

  private static final Map<String, SimulatedNode> NODES = new ConcurrentHashMap<>();
  private static final AtomicInteger SECOND = new AtomicInteger(10);
  private static final ScheduledExecutorService CLOCK = Executors.newScheduledThreadPool(1);

  @TempDir static Path folder;
  private static Kafka kafka;
  private static LocalPostgres database;
  private static NotifyingAlertmanager pager;
  private static Service ingest;
  private static List<Service> analyses;
  private static List<Service> alerts;

  @BeforeAll
  static void start() throws Exception {
    kafka = Kafka.start(folder);
    database = new LocalPostgres("fsync=off");
    pager = new NotifyingAlertmanager(folder);
    run(
        Needs.program("openssl")
            + " req -x509 -newkey rsa:2048 -nodes -subj /CN=replica"
            + " -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt");
    ingest = service("ingest", "a", Map.of());
    // The first saves nothing by itself, so it has stale state to write when it wakes.
    analyses = List.of(analysis("a", "1h"), analysis("b", "1s"));
    alerts = List.of(service("alert", "a", Map.of()), service("alert", "b", Map.of()));
    all().forEach(Service::awaitReady);

    stackedJobs().forEach(job -> NODES.put(job, stacked(job, FOREVER)));
    WIDE_NODES.forEach(
        node -> NODES.put(node, new SimulatedNode(node, 4).runs("wide", "bob", 4, 4, 0, FOREVER)));
    for (int second = 0; second <= SECOND.get(); second++) {
      sendAll(second, SECOND.get() - second);
    }
    var _ =
        CLOCK.scheduleAtFixedRate(
            () -> sendAll(SECOND.incrementAndGet(), 0), 1, 1, TimeUnit.SECONDS);
  }

  @AfterAll
  static void stop() throws Exception {
    CLOCK.shutdownNow();
    all().forEach(Service::close);
    pager.close();
    kafka.close();
    database.close();
  }

  @Test
  @Order(1)
  void eachReplicaAnswersForAllAndNoSeriesIsDoubledOrLost() {
    awaitShared(analyses, "pinwatch_node_last_sample_timestamp_seconds", NODES.size());
    awaitShared(alerts, "pinwatch_job_info", JOBS);

    for (Service replica : analyses) {
      HttpEndpoint site = replica.site();
      // A job may change its rank between two pages.
      eventually()
          .untilAsserted(() -> assertThat(pagedIds(site)).hasSize(JOBS).doesNotHaveDuplicates());
      assertThat(site.json("/api/v1/jobs?q=stead").getInteger("total")).isEqualTo(STEADY.size());
      site.awaitJob("wide", run -> run.nodes().size() == WIDE_NODES.size());
      assertThat(site.get("/jobs/wide").body()).contains("<title>wide");
      assertThat(site.get("/download/pinwatch.json?job=wide").body()).contains(WIDE_NODES);
      assertThat(site.get("/api/v1/jobs/nobody").statusCode()).isEqualTo(404);
      byte[] question = "{\"@type\":\"JobsOnNodes\",\"keys\":[]}".getBytes(UTF_8);
      assertThat(site.post("/replicas/v1/questions", question).statusCode()).isEqualTo(200);
      assertThat(site.withToken("frames").post("/replicas/v1/questions", question).statusCode())
          .isEqualTo(403);
    }
    eventually().until(() -> stackedJobs().noneMatch(job -> pager.of(job).isEmpty()));
  }

  @Test
  @Order(2)
  void aPausedReplicaIsReplacedAndItsStaleStateNeverComesBack() {
    Service sleeper = analyses.getFirst();
    HttpEndpoint other = analyses.getLast().site();

    sleeper.program().signal("STOP");
    int end = end(FIRST_TO_END);
    assertWholeList(other);
    FIRST_TO_END.forEach(other::awaitEnd);
    int seen = SECOND.get();
    eventually().until(() -> SECOND.get() > seen + 2 && isSaved(FIRST_TO_END));
    sleeper.program().signal("CONT");

    awaitShared(analyses, "pinwatch_node_last_sample_timestamp_seconds", NODES.size());
    assertEnded(FIRST_TO_END, end, sleeper.site());
  }

  @Test
  @Order(3)
  void whenOneReplicaOfEachIsKilledTheOthersGoOn() {
    analyses.getLast().close();
    alerts.getLast().close();
    int end = end(NEXT_TO_END);

    HttpEndpoint survivor = analyses.getFirst().site();
    assertWholeList(survivor);
    assertEnded(NEXT_TO_END, end, survivor);
    survivor.awaitJob("wide", run -> run.nodes().size() == WIDE_NODES.size());
    // The replica that raised some of these alerts is gone.
    eventually().until(() -> NEXT_TO_END.stream().allMatch(job -> pager.of(job).size() == 2));
  }

  @Test
  @Order(4)
  void aPoisonStatusAndOldFramesDisturbNothing() throws Exception {
    kafka.write("pinwatch.statuses", "old", "not ours".getBytes(UTF_8));
    for (int second = 0; second <= 21; second++) {
      send(stacked("old", 20), second, 3600 - second);
    }

    assertThat(analyses.getFirst().site().awaitEnd("old").findings()).isNotEmpty();
    assertThat(eventually().until(() -> kafka.records("pinwatch.dead-letters"), r -> !r.isEmpty()))
        .allMatch(letter -> letter.key().equals("old"))
        .allMatch(letter -> letter.headers().lastHeader("reason") != null);
  }

  @Test
  @Order(5)
  void alertsGoOnWithoutTheDatabaseAndALostOneIsRebuilt() throws Exception {
    HttpEndpoint site = analyses.getFirst().site();
    database.signal("STOP");
    int from = SECOND.get();
    NODES.put(
        "meanwhile",
        new SimulatedNode("node-meanwhile", 4).runs("meanwhile", "eve", 4, 1, from, FOREVER));

    eventually().until(() -> pager.of("meanwhile").contains("firing"));
    database.kill();
    HttpResponse<String> refusal = site.get("/api/v1/jobs");
    assertThat(refusal.statusCode()).isEqualTo(503);
    assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
    assertThat(site.get("/q/health/ready").statusCode()).isEqualTo(200);
    assertThat(site.job("meanwhile").orElseThrow().findings()).isNotEmpty();
    int last = SECOND.get() + 2;
    NODES.put(
        "meanwhile",
        new SimulatedNode("node-meanwhile", 4).runs("meanwhile", "eve", 4, 1, from, last));
    site.awaitEnd("meanwhile");
    database.start();
    database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");

    eventually()
        .untilAsserted(
            () -> {
              assertThat(site.json("/api/v1/jobs").getInteger("total")).isEqualTo(JOBS + 2);
              assertThat(
                      site.json("/api/v1/waste?key=eve")
                          .getJsonObject("total")
                          .getDouble("cpu_seconds"))
                  .isEqualTo(last - from);
            });
  }

  @Test
  @Order(6)
  void aReplicaWhoseNameWasTakenJoinsAgain() {
    try (Service analysisTwin =
            service(
                "analysis",
                "a",
                Map.of("PINWATCH_STATE_DIR", "state-twin", "PINWATCH_ANALYSIS_THREADS", "1"));
        Service alertTwin = service("alert", "a", Map.of())) {
      Stream.of(analysisTwin, alertTwin).forEach(Service::awaitReady);
      for (Service replica : List.of(analyses.getFirst(), alerts.getFirst())) {
        eventually()
            .untilAsserted(
                () -> assertThat(replica.program().output()).contains("FencedInstanceId"));
      }
    }
    NODES.put(
        "new", new SimulatedNode("node-new", 4).runs("new", "bob", 4, 4, SECOND.get(), FOREVER));

    eventually()
        .untilAsserted(
            () ->
                assertThat(alerts.getFirst().site().series("pinwatch_job_info", "\"new\""))
                    .as(alerts.getFirst().program()::output)
                    .hasSize(1));
    for (Service replica : List.of(analyses.getFirst(), alerts.getFirst())) {
      assertThat(replica.site().get("/q/health/live").statusCode()).isEqualTo(200);
    }
  }

  @Test
  @Order(7)
  void afterARestartOfTheLastAlertReplicaEveryFindingHasPagedOnce() {
    alerts.getFirst().crashAndRestart(Map.of());
    eventually()
        .until(
            () ->
                alerts.getFirst().site().series("pinwatch_finding_active").size() == STEADY.size());
    assertThat(STEADY).allSatisfy(job -> assertThat(pager.of(job)).containsExactly("firing"));

    end(STEADY);

    eventually().until(() -> STEADY.stream().allMatch(job -> pager.of(job).size() > 1));
    assertThat(stackedJobs())
        .allSatisfy(job -> assertThat(pager.of(job)).as(job).containsExactly("firing", "resolved"));
    assertThat(pager.of("old")).isEmpty();
  }

  /** The list needs no other replica, so it is whole at once. */
  private static void assertWholeList(HttpEndpoint site) {
    assertThat(site.get("/q/health/ready").statusCode()).isEqualTo(200);
    assertThat(site.json("/api/v1/jobs").getJsonArray("jobs")).hasSize(JOBS);
  }

  private static void awaitShared(List<Service> replicas, String series, int count) {
    eventually()
        .untilAsserted(
            () -> {
              var labels = new ArrayList<String>();
              for (Service replica : replicas) {
                List<String> lines = replica.site().series(series);
                assertThat(lines).isNotEmpty();
                lines.forEach(line -> labels.add(line.substring(0, line.indexOf('}'))));
              }
              assertThat(labels).hasSize(count).doesNotHaveDuplicates();
            });
  }

  private static void assertEnded(List<String> jobs, int end, HttpEndpoint site) {
    for (String job : jobs) {
      assertThat(site.awaitEnd(job).metrics().cpuSeconds()).isEqualTo(end);
    }
  }

  private static boolean isSaved(List<String> jobs) {
    List<String> keys =
        kafka.records("pinwatch.analysis-jobs-changelog").stream()
            .map(record -> record.key())
            .toList();
    return jobs.stream()
        .allMatch(job -> keys.stream().anyMatch(key -> key.startsWith("job/" + job)));
  }

  private static List<String> pagedIds(HttpEndpoint site) {
    return IntStream.of(0, 10)
        .mapToObj(offset -> site.json("/api/v1/jobs?limit=10&offset=" + offset))
        .flatMap(page -> page.getJsonArray("jobs").stream())
        .map(job -> ((JsonObject) job).getString("id"))
        .toList();
  }

  /** Returns the jobs' last second. */
  private static int end(List<String> jobs) {
    int last = SECOND.get() + 2;
    jobs.forEach(job -> NODES.put(job, stacked(job, last)));
    return last;
  }

  private static SimulatedNode stacked(String job, int seconds) {
    return new SimulatedNode("node-" + job, 4).runs(job, "ada", 4, 1, 0, seconds);
  }

  private static void sendAll(int second, int age) {
    NODES.values().forEach(node -> send(node, second, age));
  }

  private static void send(SimulatedNode node, int second, int age) {
    byte[] frame = Frames.encode(node.frame(second));
    var answer = ingest.site().post("/api/v1/frames", frame, Frames.AGE_HEADER, "" + 1000 * age);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
  }

  private static Service analysis(String replica, String commitInterval) {
    int port = Program.freePort();
    return service(
        "analysis",
        replica,
        Map.of(
            "PINWATCH_STATE_DIR",
            "state-" + replica,
            "PINWATCH_COMMIT_INTERVAL",
            commitInterval,
            "PINWATCH_ANALYSIS_THREADS",
            "1",
            "PINWATCH_REPLICA_URL",
            "https://127.0.0.1:" + port,
            "QUARKUS_HTTP_SSL_PORT",
            "" + port,
            "QUARKUS_HTTP_INSECURE_REQUESTS",
            "enabled",
            "JAVA_TOOL_OPTIONS",
            "-Dquarkus.http.tls-configuration-name=own"
                + " -Dquarkus.tls.own.key-store.pem.0.cert=tls.crt"
                + " -Dquarkus.tls.own.key-store.pem.0.key=tls.key"
                + " -Dquarkus.tls.trust-store.pem.certs=tls.crt",
            // In the middle of a change of tokens.
            "PINWATCH_READ_TOKEN",
            replica.equals("a") ? "new reading" : "reading"));
  }

  private static Service service(String name, String replica, Map<String, String> own) {
    var environment = new HashMap<>(kafka.environment());
    environment.putAll(
        Map.of(
            "PINWATCH_FRAME_TOKEN",
            "frames",
            "PINWATCH_READ_TOKEN",
            "reading",
            "PINWATCH_PARTITIONS",
            "4",
            "PINWATCH_DATABASE_URL",
            database.url(),
            "PINWATCH_REPLICA",
            replica,
            "KAFKA_SESSION_TIMEOUT_MS",
            "6000",
            "PINWATCH_ALERTMANAGER",
            pager.url()));
    environment.putAll(own);
    return new Service(folder, name, name.equals("ingest") ? "frames" : "reading", environment);
  }

  private static void run(String script) {
    try (var shell = Program.start(folder, Map.of(), List.of("bash", "-c", script))) {
      shell.awaitSuccess();
    }
  }

  private static Stream<String> stackedJobs() {
    return Stream.of(STEADY, FIRST_TO_END, NEXT_TO_END).flatMap(List::stream);
  }

  private static Stream<Service> all() {
    return Stream.of(List.of(ingest), analyses, alerts).flatMap(List::stream);
  }

  private static List<String> names(String prefix) {
    return IntStream.range(0, 6).mapToObj(i -> prefix + i).toList();
  }
}
