package io.pinwatch.deploy;

import static io.pinwatch.deploy.ControlPlane.MANIFESTS;
import static io.pinwatch.deploy.Json.objects;
import static io.pinwatch.deploy.Json.text;
import static io.pinwatch.system.HttpEndpoint.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The production overlay at work, as it is shipped, with a Kafka that demands TLS and SCRAM. */
class ProductionIT {
  private static final String BROKER =
      """
      CLUSTER_ID=cHJvZHVjdGlvbi10ZXN0cw
      KAFKA_NODE_ID=1
      KAFKA_PROCESS_ROLES=broker,controller
      KAFKA_LISTENERS=SASL_SSL://192.0.2.1:9093,PLAINTEXT://localhost:9092,CONTROLLER://localhost:9094
      KAFKA_ADVERTISED_LISTENERS=SASL_SSL://kafka.example.org:9093,PLAINTEXT://localhost:9092
      KAFKA_CONTROLLER_LISTENER_NAMES=CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS=1@localhost:9094
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR=1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS=1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS=0
      KAFKA_SASL_ENABLED_MECHANISMS=SCRAM-SHA-512
      KAFKA_SSL_KEYSTORE_TYPE=PEM
      KAFKA_SSL_KEYSTORE_LOCATION=tls.pem
      """;
  private static final String LOGIN =
      "org.apache.kafka.common.security.scram.ScramLoginModule required";

  private static Sandbox sandbox;
  private static ControlPlane cluster;
  private static Kubelet kubelet;
  private static Map<String, String> tokens;

  @BeforeAll
  static void deploy(@TempDir Path folder) throws Exception {
    sandbox = new Sandbox(folder);
    cluster = new ControlPlane(sandbox);
    Program broker = startBroker(folder);
    cluster.apply(
        "-f", "" + Path.of(ProductionIT.class.getResource("operator-kinds.yaml").toURI()));
    cluster.kubectl("wait", "--for=condition=established", "crd", "--all");
    cluster.apply("-k", MANIFESTS.resolve("production").toString());
    cluster.createTokens();
    Files.writeString(
        folder.resolve("jaas"), LOGIN + " username=\"pinwatch\" password=\"secret\";\n");
    cluster.kubectl(
        "--namespace=pinwatch",
        "create",
        "secret",
        "generic",
        "pinwatch-kafka",
        "--from-file=sasl.jaas.config=jaas",
        "--from-file=ca.crt=tls.crt");

    kubelet = new Kubelet(sandbox, cluster, 7);
    Brokers.awaitListening(sandbox, broker, Sandbox.GATEWAY, "9093");
    kubelet.start("ingest", "analysis", "alert", "collector");
    tokens = kubelet.pod("ingest").data("Secret", "pinwatch-tokens");
  }

  private static Program startBroker(Path folder) throws IOException {
    sandbox.shell("cat tls.key tls.crt >tls.pem");
    Files.writeString(folder.resolve("broker.jaas"), "KafkaServer { " + LOGIN + "; };");
    Map<String, String> variables =
        BROKER
            .lines()
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    return sandbox.start(
        Map.of("JAVA_TOOL_OPTIONS", "-Djava.security.auth.login.config=broker.jaas"),
        Brokers.prepare(
            folder, variables, "--add-scram", "SCRAM-SHA-512=[name=pinwatch,password=secret]"));
  }

  @AfterAll
  static void stop() {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @Test
  void withItsThreeCapabilitiesTheCollectorSeesAnotherUsersRankAndTracesIt() {
    var job = new Container().as(4242, List.of());
    job.environment.putAll(Map.of("PINWATCH_JOB", "solver", "OMPI_COMM_WORLD_RANK", "3"));
    Program solver = sandbox.start(Map.of(), job.running(List.of("sha256sum", "/dev/zero")));

    eventually()
        .untilAsserted(
            () ->
                assertThat(scrape())
                    .containsPattern("pinwatch_thread_pu_ratio\\{job_id=\"solver\".*rank=\"3\"")
                    .contains("pinwatch_job_traced_migrations_total{job_id=\"solver\"")
                    .containsPattern("pinwatch_node_blind\\{.*node=\"node1\".*} 0"));
    assertThat(kubelet.pods("analysis")).hasSize(2);
    for (Pod replica : kubelet.pods("analysis")) {
      String list = replica.url("/api/v1/jobs");
      eventually()
          .untilAsserted(
              () ->
                  assertThat(sandbox.get(list, "--oauth2-bearer", tokens.get("read")))
                      .contains("solver"));
    }
    solver.close();
    // Bits 2, 19 and 38: DAC_READ_SEARCH, SYS_PTRACE and PERFMON.
    assertThat(kubelet.statusOfJvm("collector")).content().contains("CapPrm:\t0000004000080004\n");
  }

  /** Every replica, as the ServiceMonitor says to. */
  private static String scrape() {
    JsonObject monitor = cluster.all("servicemonitors").getFirst();
    JsonObject endpoint = objects(monitor, "/spec/endpoints").getFirst();
    JsonObject selector = Json.object(monitor, "/spec/selector/matchLabels");
    List<JsonObject> services =
        cluster.all("services").stream()
            .filter(service -> Json.includes(Json.object(service, "/metadata/labels"), selector))
            .toList();
    assertThat(services).hasSize(1);
    JsonObject service = services.getFirst();
    assertThat(Json.object(service, "/metadata/labels").getString(text(monitor, "/spec/jobLabel")))
        .isEqualTo("pinwatch");
    assertThat(text(service, "/spec/ports/0/name")).isEqualTo(text(endpoint, "/port"));
    assertThat(kubelet.pods(service)).hasSize(6);
    String token = tokens.get(text(endpoint, "/authorization/credentials/key"));
    return kubelet.pods(service).stream()
        .map(pod -> sandbox.get(pod.url(text(endpoint, "/path")), "--oauth2-bearer", token))
        .collect(Collectors.joining());
  }

  @Test
  void theOidcComponentReachesTheServicesThatPeopleUse() throws IOException {
    Files.writeString(
        sandbox.folder().resolve("kustomization.yaml"),
        "{resources: [%1$s/production], components: [%1$s/oidc]}"
            .formatted(sandbox.folder().relativize(MANIFESTS)));

    var applied =
        new JsonObject(cluster.kubectl("apply", "--dry-run=server", "-k", ".", "-o", "json"));

    assertThat(objects(applied, "/items"))
        .filteredOn(item -> String.valueOf(item.getValue("spec")).contains("PINWATCH_OIDC_URL"))
        .extracting(item -> text(item, "/metadata/name"))
        .containsExactlyInAnyOrder("ingest", "analysis");
  }

  @Test
  void behindTheIngressTheLoginCookieIsSecure() {
    String link = kubelet.pod("analysis").url("/login?token=" + tokens.get("read"));

    assertThat(sandbox.get(link, "--include", "-H", "X-Forwarded-Proto: https"))
        .containsIgnoringCase("; secure");
  }
}
