package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HistoryClientTest {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private HistoryClient answering(int status, String... bodies) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().toString());
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(bodies[requests.size() - 1].getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    var connection = new ServerConnection("http://127.0.0.1:" + server.getAddress().getPort());
    return new HistoryClient(ServerClient.of(connection, Map.of("PINWATCH_TOKEN", "secret")));
  }

  private static String page(int total, String... ids) {
    String job =
        "{'id':'%s','state':'ended','started_at':0,'sampled_at':0,'uploaded':false,'wasted_core_seconds':0}";
    String jobs = Stream.of(ids).map(job::formatted).collect(Collectors.joining(","));
    return "{'jobs':[%s],'total':%d,'more':false,'offset':0,'limit':2,'catching_up':false}"
        .formatted(jobs, total)
        .replace('\'', '"');
  }

  @Test
  void aJobThatMovesToTheNextPageIsListedOnce() throws Exception {
    var ids = new ArrayList<String>();

    answering(200, page(3, "1", "2"), page(4, "2", "3"))
        .eachJob(Map.of("user", "a&b"), 100, row -> ids.add(row.job().id()));

    assertThat(ids).containsExactly("1", "2", "3");
    assertThat(requests.getLast()).contains("offset=2", "user=a%26b");
  }

  @Test
  void anIdStaysOnePartOfThePath() throws Exception {
    assertThat(answering(404, "none").job("../waste?x")).isEmpty();
    assertThat(requests).containsExactly("/api/v1/jobs/..%2Fwaste%3Fx");
  }

  @Test
  void theServersReasonCannotControlTheTerminal() throws Exception {
    HistoryClient client = answering(400, "since must be \033[2J");

    assertThatThrownBy(() -> client.waste("user", "x"))
        .isInstanceOf(UsageException.class)
        .hasMessageEndingWith("since must be \\x1b[2J");
  }
}
