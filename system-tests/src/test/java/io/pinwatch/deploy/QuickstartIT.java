package io.pinwatch.deploy;

import static io.pinwatch.deploy.ControlPlane.MANIFESTS;
import static io.pinwatch.deploy.Json.text;
import static io.pinwatch.system.HttpEndpoint.eventually;
import static io.pinwatch.system.HttpEndpoint.eventuallyWhile;
import static io.pinwatch.system.Program.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The quickstart overlay at work, with both components and two alert replicas. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class QuickstartIT {
  private static Sandbox sandbox;
  private static ControlPlane cluster;
  private static Kubelet kubelet;
  private static PrometheusClient prometheus;
  private static Program webhook;

  @BeforeAll
  static void deploy(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    cluster = new ControlPlane(sandbox);
    Files.writeString(
        folder.resolve("kustomization.yaml"),
        """
      resources: [%1$s/quickstart]
      components: [%1$s/regions, %1$s/reserved-cores]
      replicas: [{name: alert, count: 2}]
      configMapGenerator:
        - {name: alertmanager, namespace: pinwatch, behavior: merge, files: [alertmanager.yml]}
      """
            .formatted(folder.relativize(MANIFESTS)));
    Files.writeString(folder.resolve("alertmanager.yml"), routeWithItsWebhook());
    cluster.apply("-k", ".");
    cluster.createTokens();
    String example = Files.readString(MANIFESTS.resolve("examples/stacked.yaml"));
    Files.writeString(
        folder.resolve("jobs.yaml"),
        example + "---\n" + example.replace("stacked", "brief").replace("4242", "4243"));
    // A namespace takes pods once it has its service account.
    eventually().untilAsserted(() -> cluster.apply("-f", "jobs.yaml"));

    kubelet = new Kubelet(sandbox, cluster, 11);
    Pod kafka = kubelet.pod("kafka");
    Program broker = kubelet.startInNetworkOf(kafka, Brokers.prepare(folder, kafka.environment()));
    webhook = sandbox.start(Map.of(), Brokers.java(Webhook.class.getName(), Sandbox.GATEWAY));
    Brokers.awaitListening(sandbox, broker, kafka.address(), kafka.port("kafka"));
    kubelet.start("ingest", "analysis", "alert", "prometheus", "alertmanager", "collector");
    prometheus = new PrometheusClient(sandbox, kubelet.pod("prometheus").url(""));
    kubelet.start("stacked", "brief");
    startOpenMpJob();
    eventually().until(() -> !alertsOf("brief").isEmpty());
    kubelet.program("brief").close();
  }

  /** The shipped route, with its example turned on. Only the pause between messages is shorter. */
  private static String routeWithItsWebhook() throws IOException {
    return Files.readString(CHECKOUT.resolve("deploy/monitoring/alertmanager.yml"))
        .replaceAll("# (webhook_configs|  - url|    max_alerts)", "$1")
        .replace("https://hooks.example.org", "http://" + Sandbox.GATEWAY + ":" + Webhook.PORT)
        .replace("group_interval: 5m", "group_interval: 2s");
  }

  private static void startOpenMpJob() {
    String source = CHECKOUT.resolve("ompt-probe/src/test/c/workloads.c").toString();
    sandbox.run(List.of("" + Needs.program("clang"), "-fopenmp", source, "-o", "workloads"));
    Path probe = kubelet.onHost("/var/lib/pinwatch-probe");
    eventually().until(() -> Files.exists(probe.resolve("probe.sock")));
    sandbox.start(
        Map.of("PINWATCH_JOB", "openmp", "OMP_TOOL_LIBRARIES", probe + "/libpinwatch-probe.so"),
        Sandbox.words("env OMP_WAIT_POLICY=passive ./workloads lopsided 3000"));
  }

  @AfterAll
  static void stop() {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @Test
  void theBaseAndTheOverlayPassStrictValidationAsTheyAre() {
    cluster.apply("--dry-run=server", "-k", MANIFESTS.resolve("base").toString());
    cluster.apply("--dry-run=server", "-k", MANIFESTS.resolve("quickstart").toString());
  }

  @Test
  void tokensAreMadeOnceAndNodesGetOnlyTheirOwn() {
    List<JsonObject> before = cluster.all("secrets");
    cluster.createTokens();

    assertThat(cluster.all("secrets")).isEqualTo(before);
    assertThat(tokens().values()).doesNotHaveDuplicates().allMatch(each -> each.length() == 40);
    assertThat(kubelet.pod("collector").data("Secret", "pinwatch-tokens"))
        .isEqualTo(Map.of("frame", tokens().get("frame")));
  }

  @Test
  void theCollectorKeepsToTheReservedCores() {
    assertThat(kubelet.statusOfJvm("collector")).content().contains("Cpus_allowed_list:\t0\n");
  }

  @Test
  void everyQueryOfEveryPanelReturnsData() {
    Pod grafana = kubelet.pod("grafana");
    assertThat(grafana.environment()).containsKey("GF_SECURITY_ADMIN_PASSWORD");
    assertThat(grafana.files(grafana.volume("datasource"))).hasSize(1);
    assertThat(grafana.files(grafana.volume("provider"))).hasSize(1);
    Map<String, String> files = grafana.files(grafana.volume("dashboards"));
    assertThat(files).hasSize(4);
    for (String json : files.values()) {
      var dashboard = new Dashboard(new JsonObject(json), prometheus);
      eventually()
          .pollInterval(Duration.ofSeconds(2))
          .untilAsserted(
              () -> {
                var empty = new ArrayList<>(dashboard.emptyQueries(Map.of("job_id", "stacked")));
                if (!empty.isEmpty()) {
                  // Only the other job has regions.
                  empty.retainAll(dashboard.emptyQueries(Map.of("job_id", "openmp")));
                }
                assertThat(empty).isEmpty();
              });
    }
  }

  @Test
  void theSeriesShowFourThreadsOnOnePu() {
    String cells = "pinwatch_thread_pu_ratio{job_id='stacked'}";
    eventually()
        .untilAsserted(
            () -> {
              assertThat(prometheus.values("count by (pu) (" + cells + ")")).containsExactly(4.0);
              assertThat(prometheus.values("pinwatch_thread_wait_ratio{job_id='stacked'}"))
                  .hasSize(4)
                  .allMatch(wait -> wait > 0.6);
              assertThat(prometheus.values("pinwatch_pu_busy_ratio and on (pu) " + cells))
                  .singleElement()
                  .matches(busy -> busy > 0.9);
            });
    assertThat(prometheus.now("{__name__=~'.+', pid!=''} or {__name__=~'.+', tid!=''}")).isEmpty();
  }

  @Test
  void twoAlertReplicasDoubleNoSeriesAndNoAlert() {
    eventually()
        .untilAsserted(
            () -> {
              assertThat(prometheus.values("up")).hasSize(4).containsOnly(1.0);
              assertThat(prometheus.now("pinwatch_jobs_over_limit")).hasSize(2);
              assertThat(prometheus.values("count by (job_id) (pinwatch_job_cpu_seconds_total)"))
                  .hasSizeGreaterThan(1)
                  .containsOnly(1.0);
              assertThat(alertsOf("stacked")).hasSize(1);
            });
  }

  @Test
  void promtoolFindsNoFaultInAnyServicesMetrics() throws IOException {
    eventually().until(() -> !prometheus.now("pinwatch_thread_pu_ratio").isEmpty());
    for (String service : List.of("ingest", "analysis", "alert")) {
      for (Pod pod : kubelet.pods(service)) {
        Files.writeString(
            sandbox.folder().resolve("metrics"),
            sandbox.get(
                pod.url("/metrics"),
                "--oauth2-bearer",
                tokens().get("read"),
                "-H",
                "Accept: text/plain"));
        sandbox.shell(Needs.program("promtool") + " check metrics <metrics");
      }
    }
  }

  @Test
  @Order(Integer.MAX_VALUE - 1)
  void whenAReplicaDiesTheOtherTakesItsJobAndNoAlertIsDoubled() {
    String findings = "pinwatch_finding_active{job_id='stacked'}";
    String first = text(prometheus.now(findings).getFirst(), "/metric/instance");
    for (Pod replica : kubelet.pods("alert")) {
      if (first.startsWith(replica.address() + ":")) {
        kubelet.program(replica.name()).close();
      }
    }

    eventually()
        .untilAsserted(
            () ->
                assertThat(prometheus.now(findings))
                    .extracting(series -> text(series, "/metric/instance"))
                    .hasSize(1)
                    .doesNotContain(first));
    assertThat(alertsOf("stacked")).hasSize(1);
  }

  /** Last, since it ends the job. */
  @Test
  @Order(Integer.MAX_VALUE)
  void stackedThreadsReachAWebhookWithTheirFixAndAreResolved() throws IOException {
    JsonObject firing = awaitNotification("firing");
    assertThat(Json.object(firing, "/groupLabels").getMap())
        .isEqualTo(
            Map.of("alertname", "PinwatchOversubscription", "cluster", "default", "user", "4242"));
    String fix = text(firing, "/commonAnnotations/fix");
    assertThat(fix).isNotBlank();
    Files.writeString(sandbox.folder().resolve("notification.json"), firing.encode());
    assertThat(
            sandbox.run(
                List.of(
                    Needs.program("amtool").toString(),
                    "template",
                    "render",
                    "--template.glob=" + CHECKOUT.resolve("deploy/monitoring/pinwatch.tmpl"),
                    "--template.data=notification.json",
                    "--template.text={{ template \"pinwatch.title\" . }}|{{ template \"pinwatch.text\" . }}")))
        .startsWith("PinwatchOversubscription for 4242: 1 open|Job stacked: ")
        .contains("\nFix: " + fix + "\nhttp://localhost:8080/jobs/stacked");

    kubelet.program("stacked").close();

    awaitNotification("resolved");
    assertThat(webhook.output()).as("a short-lived finding").doesNotContain("\"brief\"");
  }

  private static JsonObject awaitNotification(String status) {
    return eventuallyWhile(webhook)
        .until(
            () ->
                webhook
                    .output()
                    .lines()
                    .filter(line -> line.startsWith("{") && line.endsWith("}"))
                    .map(JsonObject::new)
                    .filter(message -> status.equals(message.getString("status")))
                    .filter(message -> "stacked".equals(text(message, "/commonLabels/job_id")))
                    .toList(),
            messages -> !messages.isEmpty())
        .getFirst();
  }

  private static JsonArray alertsOf(String job) {
    return new JsonArray(
        sandbox.get(kubelet.pod("alertmanager").url("/api/v2/alerts?filter=job_id=" + job)));
  }

  private static Map<String, String> tokens() {
    return kubelet.pod("ingest").data("Secret", "pinwatch-tokens");
  }
}
