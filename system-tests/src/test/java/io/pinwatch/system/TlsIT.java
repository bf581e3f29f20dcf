package io.pinwatch.system;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real collector and {@code send} reach the services over TLS, while their secrets change. */
class TlsIT {
  private static final String OLD = "old-frame-token-0123456789";
  private static final String NEW = "new-frame-token-0123456789";
  private static final String GENERAL = "general-token-0123456789";
  private static final String CERTIFICATES =
      """
      set -e
      key='-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes'
      openssl req $key -keyout tls.key -out request -subj /CN=service
      sign() {
        openssl x509 -req -in request -CA $1.crt -CAkey $1.key -CAcreateserial -days $2 -out $3 \\
          -extfile <(echo subjectAltName=IP:127.0.0.1)
      }
      for ca in first second stranger; do
        openssl req -x509 $key -keyout $ca.key -out $ca.crt -subj /CN=$ca
        sign $ca 1 by-$ca.crt
      done
      sign first 0 expired.crt
      cat first.crt second.crt >both.crt
      cp by-first.crt tls.crt
      """;

  @TempDir static Path folder;
  private static Kafka kafka;
  private static Service ingest;

  @BeforeAll
  static void start() throws Exception {
    Stream.of("openssl", "curl").forEach(Needs::program);
    Program made = Program.start(folder, Map.of(), List.of("bash", "-c", CERTIFICATES));
    made.awaitSuccess();
    replace("accepted", OLD);
    kafka = Kafka.start(folder);
    ingest = new Service(folder, "ingest", null, settings());
    awaitReady(ingest);
    Program saved = Program.pinwatch(folder, Map.of(), "run", "--json", "run.json", "--", "true");
    saved.awaitSuccess();
  }

  private static void awaitReady(Service service) {
    eventually()
        .failFast(
            () ->
                assertThat(service.program().process().isAlive())
                    .as(service.program()::output)
                    .isTrue())
        .until(() -> curl(service, "first", GENERAL, "/q/health/ready").endsWith("200"));
  }

  private static Map<String, String> settings() {
    var settings = new HashMap<>(kafka.environment());
    settings.putAll(
        Map.of(
            "PINWATCH_TOKEN", GENERAL,
            "PINWATCH_FRAME_TOKEN_FILE", "accepted",
            "PINWATCH_PARTITIONS", "2",
            "PINWATCH_TLS_CERT_FILE", "tls.crt",
            "PINWATCH_TLS_KEY_FILE", "tls.key",
            "PINWATCH_TLS_RELOAD", "1s",
            "PINWATCH_CA_FILE", "both.crt"));
    return settings;
  }

  @AfterAll
  static void stop() throws Exception {
    if (ingest != null) {
      ingest.close();
      kafka.close();
    }
  }

  @Test
  void theTokenAndTheCertificateChangeUnderACollectorThatNeverNotices() throws IOException {
    replace("token", OLD);
    try (var job = Program.start(folder, Map.of(), List.of("sleep", "600"));
        var collector = collect(job, "both.crt")) {
      awaitFrames();

      replace("accepted", OLD + "\n" + NEW);
      eventually().until(() -> takes(NEW));
      replace("token", NEW);
      serve("by-second.crt");
      eventually().until(() -> curl(ingest, "second", GENERAL, "/metrics").endsWith("200"));
      awaitFrames();
      replace("accepted", NEW);
      eventually().until(() -> !takes(OLD));
      awaitFrames();

      assertThat(collector.output()).doesNotContain("frames are kept");
      for (Program program : List.of(collector, ingest.program())) {
        String arguments = Files.readString(Path.of("/proc/" + program.process().pid(), "cmdline"));
        assertThat(program.output() + arguments).doesNotContain(OLD, NEW, GENERAL);
      }
    } finally {
      serveAgain();
    }
  }

  @Test
  void sendTrustsThePrivateAuthorityAndSaysInOneLineWhatElseIsWrong() throws IOException {
    String url = urlOf(ingest);

    assertThat(send(url, "first.crt", 0)).startsWith(url + "/jobs/report-");
    assertThat(send(url, "", 1)).contains("not trusted: set PINWATCH_CA_FILE");
    assertThat(send(url.replace("127.0.0.1", "localhost"), "first.crt", 1))
        .contains("certificate does not fit", "localhost");
    assertThat(send(ingest.site().url(), "", 1)).contains("no answer");
    assertThat(send(url, "run.json", 2)).contains("must hold certificates");
    try {
      serve("expired.crt");
      eventually().until(() -> curl(ingest, "first", GENERAL, "/metrics").contains("expired"));
      assertThat(send(url, "first.crt", 1)).contains("out of date");
    } finally {
      serveAgain();
    }
  }

  @Test
  void aCollectorSendsNothingToAServerThatItDoesNotTrust() throws IOException {
    replace("token", OLD);
    try (var job = Program.start(folder, Map.of(), List.of("sleep", "600"));
        var collector = collect(job, "stranger.crt")) {
      eventually().until(() -> collector.output().contains("its certificate is not trusted"));
      assertThat(collector.output()).doesNotContain("Exception", OLD);
    }
  }

  @Test
  void aServiceWithoutItsKeyDoesNotStart() {
    Map<String, String> settings = settings();
    settings.put("PINWATCH_TLS_KEY_FILE", "missing.key");
    try (var keyless = new Service(folder, "ingest", null, settings)) {
      assertThat(keyless.program().awaitExit()).isNotZero();
      assertThat(keyless.program().output())
          .contains("PINWATCH_TLS_KEY_FILE names a file that cannot be read")
          .hasLineCount(1);
    }
  }

  @Test
  void aServiceThatDoesNotTrustItsBrokerEndsWithTheReason() {
    // It never gets past the handshake, so any server of TLS will do for the broker.
    Map<String, String> settings =
        Map.of(
            "PINWATCH_TOKEN", GENERAL,
            "KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:" + ingest.site().port(),
            "KAFKA_SECURITY_PROTOCOL", "SSL",
            "KAFKA_SSL_TRUSTSTORE_TYPE", "PEM",
            "KAFKA_SSL_TRUSTSTORE_LOCATION", "stranger.crt");
    try (var wary = new Service(folder, "alert", null, settings)) {
      assertThat(wary.program().awaitExit()).isNotZero();
      assertThat(wary.program().output().lines().toList().getLast())
          .as(wary.program()::output)
          .contains("on Kafka at", "TLS failed");
      assertThat(wary.program().output()).doesNotContain("\tat ");
    }
  }

  @Test
  void replicasOfTheAnalysisAskEachOtherOverTls() {
    String job = send(urlOf(ingest), "first.crt", 0).strip().replaceFirst(".*/", "");
    try (var one = analysis("one");
        var other = analysis("other")) {
      Stream.of(one, other).forEach(TlsIT::awaitReady);
      eventually()
          .untilAsserted(
              () ->
                  assertThat(List.of(one, other))
                      .extracting(replica -> curl(replica, "first", GENERAL, "/api/v1/jobs"))
                      .allMatch(answer -> answer.contains(job)));
    }
  }

  private static Service analysis(String name) {
    Map<String, String> settings = settings();
    settings.put("PINWATCH_STATE_DIR", name);
    return new Service(folder, "analysis", null, settings);
  }

  private static Program collect(Program job, String authorities) throws IOException {
    return Program.pinwatch(
        folder,
        Map.of("PINWATCH_TOKEN_FILE", "token", "PINWATCH_CA_FILE", authorities),
        "collect",
        "--server=" + urlOf(ingest),
        "--pid=" + job.process().pid(),
        "--spool=" + Files.createTempDirectory(folder, "spool"));
  }

  private static String send(String url, String authorities, int status) {
    Map<String, String> variables =
        Map.of("PINWATCH_TOKEN", GENERAL, "PINWATCH_CA_FILE", authorities);
    try (var send = Program.pinwatch(folder, variables, "send", "run.json", "--server", url)) {
      assertThat(send.awaitExit()).as(send::output).isEqualTo(status);
      assertThat(send.output()).hasLineCount(1).doesNotContain("Exception", GENERAL);
      return send.output();
    }
  }

  /** Two, so that one of them was sent after this call began. */
  private static void awaitFrames() {
    double before = acceptedFrames();
    eventually().until(() -> acceptedFrames() >= before + 2);
  }

  private static double acceptedFrames() {
    String series = "pinwatch_ingest_frames_total{outcome=\"accepted\"}";
    return curl(ingest, "both", GENERAL, "/metrics")
        .lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .sum();
  }

  /** An empty frame is refused as unreadable only once it is let in. */
  private static boolean takes(String token) {
    String answer = curl(ingest, "both", token, "/api/v1/frames", "-XPOST");
    assertThat(answer).matches("(?s).*40[01]");
    return answer.endsWith("400");
  }

  /** The body, and then the status. */
  private static String curl(
      Service service, String authority, String token, String path, String... options) {
    Stream<String> command =
        Stream.of(
            "curl",
            "-sS",
            "-w%{http_code}",
            "--noproxy",
            "*",
            "--cacert",
            authority + ".crt",
            "--oauth2-bearer",
            token,
            urlOf(service) + path);
    try (var curl =
        Program.start(folder, Map.of(), Stream.concat(command, Stream.of(options)).toList())) {
      curl.awaitExit();
      return curl.output();
    }
  }

  private static String urlOf(Service service) {
    return "https://127.0.0.1:" + service.site().port();
  }

  private static void serve(String certificate) throws IOException {
    replace("tls.crt", Files.readString(folder.resolve(certificate)));
  }

  private static void serveAgain() throws IOException {
    serve("by-first.crt");
    eventually().until(() -> curl(ingest, "first", GENERAL, "/metrics").endsWith("200"));
  }

  private static void replace(String file, String text) throws IOException {
    Files.move(Files.writeString(folder.resolve("next"), text), folder.resolve(file), ATOMIC_MOVE);
  }
}
