package io.pinwatch.collector.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CourierTest {
  @TempDir Path folder;
  private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final AtomicInteger status = new AtomicInteger(204);
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/api/v1/frames",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          int answer =
              "Bearer secret".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                  ? status.get()
                  : 401;
          if (answer == 204) {
            arrived.add(body);
          }
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  private Courier courier(String token) throws IOException {
    return new Courier(
        new Ingest(URI.create("http://localhost:" + server.getAddress().getPort() + "/"), token),
        new Spool(folder, 1 << 20),
        log::add);
  }

  @Test
  void framesOutlastAnOutageAndARestart() throws Exception {
    status.set(503);
    try (Courier courier = courier("secret")) {
      Stream.of("a", "b", "c").forEach(frame -> courier.send(frame.getBytes(UTF_8)));
      assertThat(log.take()).contains("503", "sent later");
    }
    status.set(204);
    try (Courier courier = courier("secret")) {
      assertThat(List.of(arrived.take(), arrived.take(), arrived.take()))
          .containsExactly("a", "b", "c");
      assertThat(courier.dropped()).isZero();
    }
  }

  @Test
  void aWrongTokenIsToldWithoutBeingShown() throws Exception {
    try (Courier courier = courier("hunter2")) {
      courier.send(new byte[1]);

      assertThat(log.take()).contains("does not accept the token").doesNotContain("hunter2");
    }
  }

  @Test
  void aRejectedFrameIsCountedAndNotSentAgain() throws Exception {
    status.set(400);
    try (Courier courier = courier("secret")) {
      courier.send(new byte[1]);
      assertThat(log.take()).contains("dropped");
      assertThat(courier.dropped()).isEqualTo(1);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFullSpoolDropsItsOldestAndCountsThem() throws IOException {
    var spool = new Spool(folder, 3 * 4096);
    IntStream.range(0, 5)
        .forEach(time -> spool.add(new Parcel(ByteString.copyFromUtf8("frame"), time)));

    assertThat(spool.dropped()).isEqualTo(2);
    assertThat(spool.oldest().sampledAt()).isEqualTo(2);
  }
}
