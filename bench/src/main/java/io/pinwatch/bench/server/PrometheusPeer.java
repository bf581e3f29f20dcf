package io.pinwatch.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pinwatch.bench.cluster.Cluster;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import io.pinwatch.testing.Needs;
import io.pinwatch.wire.JobSample;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The peer of the services: a real Prometheus that scrapes a simulated cluster once a second, as
 * four uncompressed series for each thread. It only stores them: it runs no rule and no query.
 */
final class PrometheusPeer {
  private record Family(String name, @Nullable ThreadCounter counter, double unit) {
    /** The family without a counter is that of the last PU. */
    long value(ThreadRows rows, int row) {
      return counter == null
          ? rows.table().get(row, ThreadColumn.LAST_PU)
          : rows.counters().get(row, counter);
    }
  }

  private static final List<Family> FAMILIES =
      List.of(
          new Family("thread_cpu_seconds_total", ThreadCounter.CPU, 1e6),
          new Family("thread_wait_seconds_total", ThreadCounter.WAIT, 1e6),
          new Family("thread_migrations_total", ThreadCounter.MIGRATIONS, 1),
          new Family("thread_last_pu", null, 1));
  private static final String APPENDED = "prometheus_tsdb_head_samples_appended_total";

  private final Cluster cluster;
  private final long start = System.nanoTime();

  private PrometheusPeer(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns the thread-samples for a CPU-second, after the first third of the cluster's time. */
  static double rate(Cluster cluster, Path folder) throws IOException, InterruptedException {
    Path binary = Needs.program("prometheus");
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    var nodes =
        HttpServer.create(address, cluster.nodes(), "/", new PrometheusPeer(cluster)::answer);
    nodes.start();
    Files.writeString(
        folder.resolve("prometheus.yml"), settings(cluster.nodes(), nodes.getAddress().getPort()));
    HttpEndpoint site = HttpEndpoint.onFreePort(RunningUp.TOKEN);
    List<String> command =
        List.of(
            binary.toString(),
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=prometheus",
            "--web.listen-address=127.0.0.1:" + site.port());
    try (var program = Program.start(folder, Map.of(), command)) {
      site.awaitAnswer("/-/ready", program);
      Meter meter = Meter.of(program);
      Thread.sleep(Duration.ofSeconds(cluster.seconds() / 3));
      double samples = appended(site);
      double cpu = meter.cpuSeconds();
      Thread.sleep(Duration.ofSeconds(cluster.seconds() * 2L / 3 - 2));
      double rate = (appended(site) - samples) / FAMILIES.size() / (meter.cpuSeconds() - cpu);
      ResultPrinter.figure(
          "Prometheus, with %,d nodes".formatted(cluster.nodes()),
          "%,.0f thread-samples for a CPU-second, and %,.0f MiB",
          rate,
          meter.peakResidentMib());
      return rate;
    } finally {
      nodes.stop(0);
    }
  }

  private static String settings(int nodes, int port) {
    var text =
        new StringBuilder(
            """
            scrape_configs:
            - job_name: threads
              scrape_interval: 1s
              static_configs:
            """);
    for (int node = 0; node < nodes; node++) {
      text.append(
          "  - {targets: ['127.0.0.1:%1$d'], labels: {instance: n%2$d, __metrics_path__: /%2$d}}\n"
              .formatted(port, node));
    }
    return text.toString();
  }

  private static double appended(HttpEndpoint site) {
    return site.get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(APPENDED))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private void answer(HttpExchange exchange) throws IOException {
    int node = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
    int second = (int) ((System.nanoTime() - start) / 1_000_000_000);
    var text = new StringBuilder();
    for (JobSample job : cluster.frame(node, second).getJobsList()) {
      ThreadRows rows = ThreadRows.decode(job.getThreads());
      for (Family family : FAMILIES) {
        for (int row = 0; row < rows.size(); row++) {
          text.append(family.name())
              .append("{job_id=\"")
              .append(job.getIdentity().getId())
              .append("\",tid=\"")
              .append(rows.table().get(row, ThreadColumn.TID))
              .append("\"} ")
              .append((double) family.value(rows, row) / family.unit())
              .append('\n');
        }
      }
    }
    byte[] body = text.toString().getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
