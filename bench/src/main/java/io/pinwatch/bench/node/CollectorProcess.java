package io.pinwatch.bench.node;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * {@code pinwatch collect} on one process tree. Its server only acknowledges, since on a cluster
 * the services take nothing from the node's cores.
 */
final class CollectorProcess implements AutoCloseable {
  private final AtomicInteger frames = new AtomicInteger();
  private final HttpServer server;
  private final Program program;
  private volatile byte[] last = {};

  CollectorProcess(Path folder, long pid) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/api/v1/frames", this::acknowledge);
    server.start();
    program =
        Program.pinwatch(
            folder,
            Map.of("PINWATCH_TOKEN", RunningUp.TOKEN),
            "collect",
            "--server=http://127.0.0.1:" + server.getAddress().getPort(),
            "--pid=" + pid,
            "--spool=spool");
  }

  private void acknowledge(HttpExchange exchange) throws IOException {
    try (exchange) {
      last = exchange.getRequestBody().readAllBytes();
      frames.incrementAndGet();
      exchange.sendResponseHeaders(204, -1);
    }
  }

  Meter meter() {
    return Meter.of(program);
  }

  void signal(String name) {
    program.signal(name);
  }

  int frames() {
    return frames.get();
  }

  Frame lastFrame() throws BadFrameException {
    return Frames.decode(last);
  }

  int threadsInLastFrame() throws BadFrameException {
    return lastFrame().getJobsList().stream().mapToInt(job -> job.getThreads().getCount()).sum();
  }

  @Override
  public void close() {
    program.close();
    server.stop(0);
  }
}
