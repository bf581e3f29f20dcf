package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.read.Upload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportClientTest {
  private static final String TABLE = "ID;Time(s)\nNode a;1\nProcess 5;1\nThread 5;1\n";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String url;
  private Upload upload;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    upload =
        Upload.of(
                List.of(Files.writeString(folder.resolve("my run.csv"), TABLE)),
                Thresholds.DEFAULTS)
            .getFirst();
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private List<String> send(String answer, int... statuses) throws Exception {
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          requests.add(
              exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + body);
          exchange.sendResponseHeaders(statuses[requests.size() - 1], 0);
          exchange.getResponseBody().write(answer.getBytes(UTF_8));
          exchange.close();
        });
    return new ReportClient(
            ServerClient.of(new ServerConnection(url + "/"), Map.of("PINWATCH_TOKEN", "secret\n")))
        .send(upload);
  }

  @Test
  void triesAgainWhileTheServerIsBusy() throws Exception {
    assertThat(send("{\"jobs\":[\"r-0\"]}", 503, 200)).containsExactly(url + "/jobs/r-0");
    assertThat(requests)
        .hasSize(2)
        .containsOnly("/api/v1/reports?name=my%20run.csv Bearer secret " + TABLE);
  }

  @Test
  void aWrongTokenIsNamedButNotShown() {
    assertThatThrownBy(() -> send("no", 401))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("PINWATCH_TOKEN")
        .hasMessageNotContaining("secret");
  }

  @Test
  void theServersReasonIsPassedOn() {
    assertThatThrownBy(() -> send("too large", 413))
        .isInstanceOf(UsageException.class)
        .hasMessageEndingWith("413 too large");
  }

  @Test
  void anotherServersPageIsNoSuccess() {
    assertThatThrownBy(() -> send("<html>", 200))
        .isInstanceOf(ServerException.class)
        .hasMessageContaining("does not answer as Pinwatch");
  }

  @Test
  void badSettingsAreRefusedAtOnce() {
    assertThatThrownBy(() -> new ServerConnection("localhost:8080"))
        .hasMessageContaining("takes a URL");
    assertThatThrownBy(() -> Token.in(Map.of())).hasMessageContaining("set PINWATCH_TOKEN");
  }
}
