package io.pinwatch.system;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Column;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints what {@code up} does under a simulated cluster, with one job on each node. */
class LoadBenchmark {
  private static final int NODES = Integer.getInteger("nodes", 4000);
  private static final int THREADS = Integer.getInteger("threads", 256);
  private static final int SECONDS = Integer.getInteger("seconds", 40);
  private static final int CONNECTIONS = 250;

  @Test
  void measure(@TempDir Path folder) throws Exception {
    List<List<byte[]>> frames =
        IntStream.range(0, NODES).parallel().mapToObj(LoadBenchmark::framesOf).toList();
    long launched = System.nanoTime();
    try (var up = new Up(folder);
        var senders = Executors.newVirtualThreadPerTaskExecutor()) {
      print("ready", secondsSince(launched), "s");
      Site site = up.site();
      ProcessHandle server = up.server().process().toHandle();
      Duration idle = server.info().totalCpuDuration().orElseThrow();
      long start = System.nanoTime();
      for (Future<Void> sender :
          senders.invokeAll(
              IntStream.range(0, CONNECTIONS)
                  .<Callable<Void>>mapToObj(first -> () -> send(site, frames, first, start))
                  .toList())) {
        sender.get();
      }
      print("sent after", secondsSince(start), "s");
      site.awaitJob("job" + (NODES - 1), run -> run.metrics().wallSeconds() == SECONDS - 1);
      print("analysed after", secondsSince(start), "s");

      double cpu = server.info().totalCpuDuration().orElseThrow().minus(idle).toMillis() / 1e3;
      print("thread-samples for a CPU-second", 1.0 * NODES * THREADS * SECONDS / cpu, "");
      print(
          "frame bytes for a thread-sample",
          1.0 * frames.getFirst().getLast().length / THREADS,
          "");
      Files.readAllLines(Path.of("/proc/" + server.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .forEach(System.out::println);
      for (String path : List.of("/metrics", "/api/v1/jobs", "/api/v1/jobs?q=node77")) {
        for (int i = 0; i < 3; i++) {
          long asked = System.nanoTime();
          assertThat(site.get(path).statusCode()).isEqualTo(200);
          print(path, secondsSince(asked), "s");
        }
      }
    }
  }

  private static List<byte[]> framesOf(int index) {
    var node =
        new SimulatedNode("node" + index, THREADS)
            .runs("job" + index, "user" + index % 50, THREADS, THREADS, 0, SECONDS);
    var random = new SplittableRandom(index);
    return IntStream.range(0, SECONDS)
        .mapToObj(second -> Frames.encode(roughened(node.frame(second), random)))
        .toList();
  }

  /** Real counters are not round, which makes them dearer to compress and to read. */
  private static Frame roughened(Frame frame, SplittableRandom random) {
    ThreadRows rows = ThreadRows.decode(frame.getJobs(0).getThreads());
    for (int row = 0; frame.getNumber() > 0 && row < rows.size(); row++) {
      rows.table().add(row, Column.CPU, -1000L * random.nextInt(100));
      rows.table().set(row, Column.WAIT, 1000 * (10 * frame.getNumber() + random.nextInt(10)));
    }
    return frame.toBuilder()
        .setJobs(0, frame.getJobs(0).toBuilder().setThreads(rows.encode()))
        .build();
  }

  /** On a bare socket, since the sender shares the machine with what it measures. */
  private static Void send(Site site, List<List<byte[]>> frames, int first, long start)
      throws IOException, InterruptedException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), site.port())) {
      var answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      for (int second = 0; second < SECONDS; second++) {
        for (int node = first; node < NODES; node += CONNECTIONS) {
          double due = second + 1.0 * node / NODES;
          Thread.sleep(Math.max(0, Math.round(1000 * (due - secondsSince(start)))));
          byte[] frame = frames.get(node).get(second);
          byte[] head =
              ("POST /api/v1/frames HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                      + site.token()
                      + "\r\nContent-Length: "
                      + frame.length
                      + "\r\n\r\n")
                  .getBytes(US_ASCII);
          socket
              .getOutputStream()
              .write(ByteBuffer.allocate(head.length + frame.length).put(head).put(frame).array());
          assertThat(answers.readLine()).contains(" 204 ");
          while (!answers.readLine().isEmpty()) {}
        }
      }
    }
    return null;
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  private static void print(String what, double value, String unit) {
    System.out.printf("%-34s %12.3f %s%n", what, value, unit);
  }
}
