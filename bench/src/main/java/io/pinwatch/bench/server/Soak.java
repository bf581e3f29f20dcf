package io.pinwatch.bench.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.cluster.Cluster;
import io.pinwatch.bench.cluster.Recording;
import io.pinwatch.bench.cluster.Sender;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.Alertmanager;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * {@code pinwatch up} under a stream of short jobs, with a history and a backlog of a tenth of the
 * run. A gauge levels off if its mean in the last third is near its mean in the third before. Peaks
 * would be luck, since the disk rises and falls with each segment.
 */
public final class Soak {
  // Their jobs live 10 s on average, which makes 50,000 in 20 minutes.
  private static final int NODES = 105;
  private static final int READINGS = 30;
  // What grows steadily from nothing is 1.67 times as large.
  private static final double LEVEL = 1.15;

  private record Gauge(String name, Callable<Double> reading, List<Double> values) {
    Gauge(String name, Callable<Double> reading) {
      this(name, reading, new ArrayList<>());
    }

    String read() throws Exception {
      values.add(reading.call());
      return ("%," + name.length() + ".0f").formatted(values.getLast());
    }

    double meanOfThird(int third) {
      return values.subList(third * READINGS / 3, (third + 1) * READINGS / 3).stream()
          .collect(Collectors.averagingDouble(value -> value));
    }

    boolean levelsOff() {
      return meanOfThird(2) <= LEVEL * meanOfThird(1);
    }
  }

  private Soak() {}

  public static void measure(Options options, Path folder) throws Exception {
    int seconds = options.seconds(1200, 180);
    int kept = seconds / 10;
    var cluster = Cluster.ofSmallJobs(options.nodes(NODES, NODES), seconds, 5, 15);
    ResultPrinter.heading(
        "Soak: %,d jobs in %d s, each kept for %d s", cluster.jobs().size(), seconds, kept);
    var settings =
        Map.of(
            "PINWATCH_HISTORY",
            kept + "s",
            "PINWATCH_BACKLOG",
            kept + "s",
            "PINWATCH_KEEP_TOTALS",
            kept + "s");
    try (Recording recording = options.recordingOf(cluster);
        var alertmanager = Alertmanager.start(folder, HttpEndpoint.onFreePort(RunningUp.TOKEN));
        RunningUp up = options.up(folder, settings, "--alertmanager", alertmanager.site().url());
        var sender = Sender.start(cluster, recording, up.site())) {
      var audit = new Audit(cluster, up.site());
      List<Gauge> gauges = gauges(up, audit, folder);
      ResultPrinter.line(
          "Second  %s", gauges.stream().map(Gauge::name).collect(Collectors.joining("  ")));
      for (int reading = 1; reading <= READINGS; reading++) {
        int second = (seconds - 3) * reading / READINGS;
        sender.awaitSecond(second);
        var cells = new ArrayList<String>();
        for (Gauge gauge : gauges) {
          cells.add(gauge.read());
        }
        ResultPrinter.line("%6d  %s", second, String.join("  ", cells));
      }
      gauges.forEach(Soak::judge);
      var _ = sender.awaitEnd();
      audit.awaitAllEnded();
      audit.check(
          cluster.jobs().stream().filter(job -> job.lastSecond() > seconds - kept / 2).toList());
      assertThat(gauges.stream().filter(gauge -> !gauge.levelsOff()).map(Gauge::name))
          .as("what keeps growing")
          .isEmpty();
    }
  }

  private static List<Gauge> gauges(RunningUp up, Audit audit, Path folder) {
    Meter server = Meter.of(up.server());
    return List.of(
        new Gauge("Heap after GC, MiB", () -> liveHeapMib(folder, server.process().pid())),
        new Gauge("Descriptors", () -> (double) server.descriptors()),
        new Gauge("Kafka, MiB", () -> diskMib(folder, "data/kafka")),
        new Gauge("Stores, MiB", () -> diskMib(folder, "data/state")),
        new Gauge("Jobs listed", () -> (double) audit.count("")),
        new Gauge("Series in /metrics", () -> series(up.site())));
  }

  private static void judge(Gauge gauge) {
    ResultPrinter.figure(
        gauge.name(),
        "%s: %,.0f, then %,.0f",
        gauge.levelsOff() ? "levels off" : "keeps growing",
        gauge.meanOfThird(1),
        gauge.meanOfThird(2));
  }

  /** The histogram follows a full collection, and ends with the total of its bytes. */
  private static double liveHeapMib(Path folder, long pid) {
    String jcmd = Path.of(Program.JAVA).resolveSibling("jcmd").toString();
    String histogram = Commands.run(folder, jcmd, "" + pid, "GC.class_histogram").strip();
    return Double.parseDouble(histogram.substring(histogram.lastIndexOf(' '))) / (1 << 20);
  }

  /** In blocks, since indexes are sparse. Files may vanish while du counts, which is no failure. */
  private static double diskMib(Path folder, String part) {
    String kib = Commands.run(folder, "sh", "-c", "du -sk " + part + " 2>/dev/null | cut -f1");
    return Double.parseDouble(kib) / 1024;
  }

  private static double series(HttpEndpoint site) {
    return (double)
        site.get("/metrics").body().lines().filter(line -> !line.startsWith("#")).count();
  }
}
