package io.pinwatch.bench.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.cluster.Cluster;
import io.pinwatch.bench.cluster.JobPlan;
import io.pinwatch.bench.cluster.Recording;
import io.pinwatch.bench.cluster.Sender;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.Alertmanager;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Kafka;
import io.pinwatch.system.RunningUp;
import io.pinwatch.system.Service;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * One job whose threads wander over every PU of many nodes, in services with the heaps of the base
 * manifests. While its pages are open and its JSON is downloaded, another job goes wrong.
 */
public final class WideJob {
  private static final int PAGES = 10;
  private static final int ROUND_SECONDS = 5;
  private static final int FIRST_PAGES_SECOND = 10;

  /** By then each of 256 threads has been on each PU. */
  private static final int WARM_SECONDS = 45;

  private record Fetch(double seconds, long bytes) {}

  private final Cluster cluster;
  private final Service analysis;
  private final Sender sender;
  private final AlertTimes alerts;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private WideJob(Cluster cluster, Service analysis, Sender sender, AlertTimes alerts) {
    this.cluster = cluster;
    this.analysis = analysis;
    this.sender = sender;
    this.alerts = alerts;
  }

  public static void measure(Options options, Path folder) throws Exception {
    int nodes = options.nodes(500, 100);
    int threads = options.threads(256).getFirst();
    int seconds = options.seconds(80, 35);
    ResultPrinter.heading("A wide job: %,d nodes x %d threads for %d s", nodes, threads, seconds);
    var cluster = Cluster.ofWideJob(nodes, threads, seconds);
    try (Recording recording = options.recordingOf(cluster);
        var kafka = Kafka.inThisProcess(folder);
        var alertmanager = Alertmanager.start(folder, HttpEndpoint.onFreePort(RunningUp.TOKEN));
        Service ingest = start("ingest", 1228, folder, kafka, alertmanager);
        Service analysis = start("analysis", 1228, folder, kafka, alertmanager);
        Service alert = start("alert", 614, folder, kafka, alertmanager)) {
      List.of(ingest, analysis, alert).forEach(Service::awaitReady);
      try (var sender = Sender.start(cluster, recording, ingest.site());
          ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
        new WideJob(cluster, analysis, sender, new AlertTimes(alertmanager))
            .follow(options.warmUp(WARM_SECONDS, FIRST_PAGES_SECOND), clients);
      }
    }
  }

  private static Service start(
      String name, int heapMib, Path folder, Kafka kafka, Alertmanager alertmanager) {
    var environment = new HashMap<>(kafka.environment());
    environment.put("PINWATCH_TOKEN", RunningUp.TOKEN);
    environment.put("PINWATCH_ALERTMANAGER", alertmanager.site().url());
    // A simulated node sends strictly in order, so to defer a frame would hold back the next.
    environment.put("PINWATCH_CATCH_UP_RATE", "1000000");
    environment.put(
        "_JAVA_OPTIONS",
        "-Xmx"
            + heapMib
            + "m -XX:+ExitOnOutOfMemoryError -XX:+UseCompactObjectHeaders"
            // The images leave the compiler and the garbage collector to the JVM.
            + " -XX:TieredStopAtLevel=4 -XX:-UseSerialGC -XX:+UseG1GC");
    return new Service(folder, name, RunningUp.TOKEN, environment);
  }

  private void follow(int warmUp, ExecutorService clients) throws Exception {
    JobPlan wide = cluster.jobs().getFirst();
    JobPlan faulty = cluster.jobs().getLast();
    Future<List<Fetch>> pages = clients.submit(() -> keepPagesOpen(wide, warmUp, clients));
    Future<Fetch> download =
        clients.submit(
            () -> {
              sender.awaitSecond(faulty.faultAt());
              return fetch("/api/v1/jobs/" + wide.id());
            });
    sender.awaitSecond(faulty.faultAt());
    HttpEndpoint.eventually()
        .pollInSameThread()
        .until(
            () -> {
              alerts.look();
              return alerts.arrival(faulty.id()).isPresent();
            });
    long began = sender.sampledAt(faulty.firstNode(), faulty.faultAt());

    var seconds = new Quartiles(pages.get().stream().map(Fetch::seconds).toList());
    ResultPrinter.figure(
        "A page, with ten at once",
        "%.2f s at most (target: 1), median %.2f s",
        seconds.most(),
        seconds.median());
    ResultPrinter.figure(
        "The largest page",
        "%.2f MB (target: 3)",
        pages.get().stream().mapToLong(Fetch::bytes).max().orElseThrow() / 1e6);
    ResultPrinter.figure(
        "The full JSON",
        "%,.0f MB in %.1f s",
        download.get().bytes() / 1e6,
        download.get().seconds());
    ResultPrinter.figure(
        "Another job's fault to Alertmanager",
        "%.1f s (target: 15)",
        (alerts.arrival(faulty.id()).orElseThrow() - began) / 1e3);
    ResultPrinter.figure(
        "Peak resident memory of the analysis",
        "%,.0f MiB (limit: 2,048)",
        Meter.of(analysis.program()).peakResidentMib());
    sender.awaitEnd();
    checkTotals(wide);
  }

  /** Each page is of another node. Returns those from the warm-up's end on. */
  private List<Fetch> keepPagesOpen(JobPlan job, int warmUp, ExecutorService clients)
      throws Exception {
    var measured = new ArrayList<Fetch>();
    ResultPrinter.line("Second  Slowest of ten pages, s");
    for (int second = FIRST_PAGES_SECOND; second < cluster.seconds(); second += ROUND_SECONDS) {
      sender.awaitSecond(second);
      var requests = new ArrayList<Callable<Fetch>>();
      for (int page = 0; page < PAGES; page++) {
        String node = "node%05d".formatted(page * job.nodes() / PAGES);
        requests.add(() -> fetch("/jobs/" + job.id() + "?node=" + node));
      }
      var round = new ArrayList<Fetch>();
      for (Future<Fetch> answer : clients.invokeAll(requests)) {
        round.add(answer.get());
      }
      ResultPrinter.line(
          "%6d %24.2f", second, round.stream().mapToDouble(Fetch::seconds).max().orElseThrow());
      if (second >= warmUp) {
        measured.addAll(round);
      }
    }
    return measured;
  }

  /** It reads to the end, and so fails if the answer is cut short. */
  private Fetch fetch(String path) throws IOException, InterruptedException {
    long start = System.nanoTime();
    HttpResponse<InputStream> answer =
        client.send(
            HttpRequest.newBuilder(URI.create(analysis.site().url() + path))
                .header("Authorization", "Bearer " + RunningUp.TOKEN)
                .build(),
            HttpResponse.BodyHandlers.ofInputStream());
    try (InputStream body = answer.body()) {
      assertThat(answer.statusCode()).as(path).isEqualTo(200);
      long bytes = body.transferTo(OutputStream.nullOutputStream());
      return new Fetch((System.nanoTime() - start) / 1e9, bytes);
    }
  }

  private void checkTotals(JobPlan job) {
    JsonObject metrics =
        HttpEndpoint.eventually()
            .until(
                () -> analysis.site().json("/api/v1/jobs?state=ended&job=" + job.id()),
                list -> list.getInteger("total") == 1)
            .getJsonArray("jobs")
            .getJsonObject(0)
            .getJsonObject("metrics");
    assertThat(metrics.getInteger("threads")).isEqualTo(job.nodes() * cluster.threads());
  }
}
