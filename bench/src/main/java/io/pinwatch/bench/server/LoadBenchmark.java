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
import io.pinwatch.run.Run;
import io.pinwatch.system.Alertmanager;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.RunningUp;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code pinwatch up} under a simulated cluster in which some jobs go wrong. */
public final class LoadBenchmark {
  private static final int SCRAPE_SECONDS = 30;
  private static final int LINES = 20;

  /**
   * A thread for each of two cores, and a heap that leaves room for the rest within 2 GiB. A
   * simulated node sends strictly in order, so to defer its old frames would hold back its live
   * ones.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "PINWATCH_PARTITIONS",
          "2",
          "PINWATCH_ANALYSIS_THREADS",
          "2",
          "PINWATCH_CATCH_UP_RATE",
          "1000000",
          "JAVA_TOOL_OPTIONS",
          "-Xmx1472m -Xmn416m");

  /** How far the server is, in seconds of the simulation, and the CPU time that it has used. */
  private record Progress(double now, double analysed, double cpu, double senderCpu) {}

  private final Cluster cluster;
  private final HttpEndpoint site;
  private final Meter server;
  private final Sender sender;
  private final AlertTimes pager;
  private final KafkaBytes kafka;
  private final Audit audit;

  private LoadBenchmark(
      Cluster cluster, RunningUp up, Sender sender, AlertTimes pager, Path folder) {
    this.cluster = cluster;
    this.site = up.site();
    this.server = Meter.of(up.server());
    this.sender = sender;
    this.pager = pager;
    this.kafka = new KafkaBytes(folder.resolve("data/kafka"));
    this.audit = new Audit(cluster, site);
  }

  public static void measure(Options options, Path folder) throws Exception {
    int seconds = options.seconds(600, 45);
    int warmUp = Math.min(seconds - 1, options.warmUp(Math.min(180, seconds / 2), seconds / 3));
    int nodes = options.nodes(4000, 200);
    int threads = options.threads(256).getFirst();
    ResultPrinter.heading(
        "Load: %,d nodes x %d threads for %d s, of which %d warm up",
        nodes, threads, seconds, warmUp);
    var cluster = Cluster.mixed(nodes, threads, seconds, warmUp);
    double rate;
    try (Recording recording = options.recordingOf(cluster);
        var alertmanager = Alertmanager.start(folder, HttpEndpoint.onFreePort(RunningUp.TOKEN));
        RunningUp up = options.up(folder, SETTINGS, "--alertmanager", alertmanager.site().url());
        var sender = Sender.start(cluster, recording, up.site())) {
      rate =
          new LoadBenchmark(cluster, up, sender, new AlertTimes(alertmanager), folder)
              .follow(warmUp);
      // A clean stop lets a profiler write its file.
      up.server().stop();
    }
    if (options.withPeers()) {
      int few = Math.min(nodes, options.size(400, 40));
      double peer =
          PrometheusPeer.rate(Cluster.mixed(few, threads, options.size(90, 24), 0), folder);
      ResultPrinter.figure("Pinwatch against Prometheus", "%.1fx (target: 5x)", rate / peer);
    }
  }

  /** Returns the thread-samples for a CPU-second. */
  private double follow(int warmUp) throws Exception {
    ResultPrinter.line("Second  Lag, s  Server, cores  Sender, cores  Resident, MiB");
    int step = Math.max(5, cluster.seconds() / LINES);
    Progress shown = progress();
    Progress warm = shown;
    Map<String, Double> warmThreads = server.cpuSecondsByThread();
    for (int second = 1; second < cluster.seconds(); second++) {
      sender.awaitSecond(second);
      pager.look();
      kafka.look();
      if (second == warmUp) {
        warm = progress();
        warmThreads = server.cpuSecondsByThread();
      }
      if (second % step == 0) {
        shown = show(shown, progress());
      }
      if (second % SCRAPE_SECONDS == 0) {
        Thread.startVirtualThread(() -> site.get("/metrics"));
      }
    }
    long frameBytes = sender.awaitEnd();
    HttpEndpoint.eventually().atMost(Duration.ofHours(1)).pollInSameThread().until(this::isNearEnd);
    audit.awaitAllEnded();
    double cpu = server.cpuSeconds() - warm.cpu();
    double perSecond = (double) cluster.nodes() * cluster.threads();
    double rate = perSecond * (cluster.seconds() - warm.analysed()) / cpu;
    ResultPrinter.figure("All analysed after", "%.1f s", secondsTo(System.currentTimeMillis()));
    ResultPrinter.figure("Frames put off with 429 or 503", "%,d", sender.refusals());
    ResultPrinter.figure("Thread-samples for a CPU-second", "%,.0f", rate);
    showThreads(warmThreads, cpu);
    ResultPrinter.figure(
        "Peak resident memory", "%,.0f MiB (target: 2,048)", server.peakResidentMib());
    showBytes(frameBytes, perSecond * cluster.seconds());
    int missed = showAlerts();
    audit.check(cluster.jobs());
    assertThat(missed).as("faults without an alert").isZero();
    return rate;
  }

  /** A server that lags still has alerts to send. */
  private boolean isNearEnd() {
    pager.look();
    kafka.look();
    return progress().analysed() >= cluster.seconds() - 2;
  }

  /** The first job stands for all: it lasts to the end, and its samples queue with the others. */
  private Progress progress() {
    double analysed =
        site.job(cluster.jobs().getFirst().id())
            .map(Run::job)
            .map(job -> secondsTo(job.sampledAt()))
            .orElse(0.0);
    return new Progress(
        secondsTo(System.currentTimeMillis()),
        analysed,
        server.cpuSeconds(),
        new Meter(ProcessHandle.current()).cpuSeconds());
  }

  private double secondsTo(long epochMillis) {
    return (epochMillis - sender.sampledAt(0, 0)) / 1e3;
  }

  private Progress show(Progress before, Progress now) throws IOException {
    double seconds = now.now() - before.now();
    ResultPrinter.line(
        "%6.0f %7.1f %14.2f %14.2f %,14.0f",
        now.now(),
        now.now() - now.analysed(),
        (now.cpu() - before.cpu()) / seconds,
        (now.senderCpu() - before.senderCpu()) / seconds,
        server.residentMib());
    return now;
  }

  private void showThreads(Map<String, Double> before, double cpu) throws IOException {
    server
        .cpuSecondsByThread()
        .forEach(
            (name, seconds) -> {
              double share = (seconds - before.getOrDefault(name, 0.0)) / cpu;
              if (share >= 0.01) {
                ResultPrinter.figure("  " + name, "%.0f%% of the CPU time", 100 * share);
              }
            });
  }

  private void showBytes(long frameBytes, double samples) {
    kafka.look();
    Map<String, Long> topics = kafka.byTopic();
    ResultPrinter.figure("Bytes sent for a thread-sample", "%.2f", frameBytes / samples);
    ResultPrinter.figure(
        "Bytes on Kafka for a thread-sample",
        "%.2f (target: 12)",
        topics.values().stream().mapToLong(Long::longValue).sum() / samples);
    topics.forEach(
        (topic, bytes) -> {
          if (bytes / samples >= 0.005) {
            ResultPrinter.figure("  " + topic, "%.2f", bytes / samples);
          }
        });
  }

  /** Returns the number of faults for which no alert came. */
  private int showAlerts() {
    List<JobPlan> faults = cluster.jobs().stream().filter(JobPlan::hasFault).toList();
    var delays = new ArrayList<Double>();
    for (JobPlan job : faults) {
      long began = sender.sampledAt(job.firstNode(), job.faultAt());
      pager.arrival(job.id()).ifPresent(arrival -> delays.add((arrival - began) / 1e3));
    }
    ResultPrinter.figure(
        "Faults that reached the Alertmanager", "%d of %d", delays.size(), faults.size());
    if (!delays.isEmpty()) {
      var spread = new Quartiles(delays);
      ResultPrinter.figure(
          "Fault to Alertmanager",
          "%.1f s at the 99th percentile (target: 15), median %.1f s",
          spread.quantile(0.99),
          spread.median());
    }
    return faults.size() - delays.size();
  }
}
