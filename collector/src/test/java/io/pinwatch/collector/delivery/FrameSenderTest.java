package io.pinwatch.collector.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.frame.Frames;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FrameSenderTest {
  @TempDir Path folder;
  private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final AtomicInteger status = new AtomicInteger(204);
  private volatile BiConsumer<String, Headers> beforeAnswer = (_, _) -> {};
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/api/v1/frames",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          beforeAnswer.accept(body, exchange.getResponseHeaders());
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

  private FrameSender frameSender(String token) throws IOException {
    return new FrameSender(
        new IngestClient(
            URI.create("http://localhost:" + server.getAddress().getPort() + "/"), token),
        new Spool(folder, 1 << 20),
        log::add);
  }

  @Test
  void framesOutlastAnOutageAndARestart() throws Exception {
    status.set(503);
    try (FrameSender frameSender = frameSender("secret")) {
      send(frameSender, "a", "b", "c");
      assertThat(log.take()).contains("503", "sent later");
    }
    status.set(204);
    try (FrameSender frameSender = frameSender("secret")) {
      assertThat(take(3)).containsExactly("a", "b", "c");
      assertThat(frameSender.dropped()).isZero();
    }
  }

  @Test
  void aWrongTokenIsToldWithoutBeingShown() throws Exception {
    try (FrameSender frameSender = frameSender("hunter2")) {
      frameSender.send(new byte[1]);

      assertThat(log.take()).contains("does not accept the token").doesNotContain("hunter2");
    }
  }

  @Test
  void aRejectedFrameIsCountedAndNotSentAgain() throws Exception {
    status.set(400);
    try (FrameSender frameSender = frameSender("secret")) {
      frameSender.send(new byte[1]);
      assertThat(log.take()).contains("dropped");
      assertThat(frameSender.dropped()).isEqualTo(1);
    }
    assertThat(spooled()).isZero();
  }

  @Test
  void whileTheServerHangsFramesAreOnDiskAndThenTheNewestGoesFirst() throws Exception {
    var answering = new CompletableFuture<Void>();
    beforeAnswer = (_, _) -> answering.join();
    try (FrameSender frameSender = frameSender("secret")) {
      send(frameSender, "a", "b", "c", "d");
      while (spooled() < 4) {
        Thread.sleep(10);
      }
      answering.complete(null);

      assertThat(take(4)).containsExactly("a", "d", "b", "c");
    }
    assertThat(spooled()).isZero();
  }

  @Test
  void retryAfterHoldsEveryFrameBack() throws Exception {
    status.set(429);
    beforeAnswer = (_, headers) -> headers.add("Retry-After", "200");
    try (FrameSender frameSender = frameSender("secret")) {
      send(frameSender, "a");
      log.take();
      status.set(204);
      send(frameSender, "b");
    }
    assertThat(arrived).isEmpty();
    assertThat(spooled()).isEqualTo(2);
  }

  @Test
  void liveFramesGoOnWhileOldOnesAreDeferred() throws Exception {
    beforeAnswer =
        (frame, headers) -> {
          status.set(frame.equals("old") ? 429 : 204);
          headers.add("Retry-After", "200");
          headers.add(Frames.DEFERRED_HEADER, "old");
        };
    try (FrameSender frameSender = frameSender("secret")) {
      send(frameSender, "old", "live");

      assertThat(arrived.take()).isEqualTo("live");
    }
    assertThat(log).isEmpty();
    assertThat(spooled()).isEqualTo(1);
  }

  @Test
  void aLiveFrameOvertakesTheSpool() throws Exception {
    try (var spool = new Spool(folder, 1 << 20)) {
      Stream.of("a", "b", "c")
          .forEach(
              old -> spool.keep(spool.wrap(old.getBytes(UTF_8), new ClockReading("boot", 0, 0))));
    }
    var sent = new CompletableFuture<Void>();
    beforeAnswer = (_, _) -> sent.join();
    try (FrameSender frameSender = frameSender("secret")) {
      send(frameSender, "live");
      sent.complete(null);

      assertThat(take(4)).contains("live", "a").endsWith("b", "c");
    }
  }

  private static void send(FrameSender frameSender, String... frames) {
    Stream.of(frames).forEach(frame -> frameSender.send(frame.getBytes(UTF_8)));
  }

  private List<String> take(int count) throws InterruptedException {
    var frames = new ArrayList<String>();
    while (frames.size() < count) {
      frames.add(arrived.take());
    }
    return frames;
  }

  private long spooled() {
    return Host.list(folder).stream().filter(name -> name.endsWith(".frame")).count();
  }
}
