package io.pinwatch.bench.features;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.cluster.Cluster;
import io.pinwatch.bench.cluster.Recording;
import io.pinwatch.bench.cluster.Sender;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.RunningUp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The start of {@code up}, and its answers once it has taken in more and more running jobs. */
public final class ManyJobs {
  private static final int SECONDS_SENT = 7;
  private static final double RESTING_CORES = 0.5;
  private static final List<String> PATHS =
      List.of("/metrics", "/api/v1/jobs", "/api/v1/jobs?q=node00007", "/");

  private ManyJobs() {}

  public static void measure(Options options, Path folder) throws Exception {
    ResultPrinter.heading("Running jobs: seconds (targets: ready 6, /metrics 1, job list 0.1)");
    var growth = new Growth("Jobs", options.size(100, 4));
    for (int jobs : growth.sizes()) {
      Path own = Files.createDirectory(folder.resolve("jobs" + jobs));
      long launched = System.nanoTime();
      try (RunningUp up = options.up(own, Map.of())) {
        growth.add("up to ready, on a new data folder", (System.nanoTime() - launched) / 1e9);
        fill(up, jobs, options);
        for (String path : PATHS) {
          growth.add("GET " + path, PageTimings.secondsToGet(up.site(), path, options.size(9, 3)));
        }
        up.server().stop();
        growth.add(
            "up to ready again, with those jobs", Quartiles.ofSeconds(1, up::start).median());
      }
    }
    growth.show();
  }

  /** Stops sending before the jobs end, and waits until the server has caught up. */
  private static void fill(RunningUp up, int jobs, Options options) throws Exception {
    int life = SECONDS_SENT + 2;
    var cluster = Cluster.ofSmallJobs(jobs / Cluster.JOBS_ON_SHARED_NODE, life, life, life);
    try (Recording recording = options.recordingOf(cluster);
        var sender = Sender.start(cluster, recording, up.site())) {
      sender.awaitSecond(SECONDS_SENT);
    }
    Meter.Lap lap;
    do {
      lap = Meter.of(up.server()).lap();
      Thread.sleep(Duration.ofSeconds(1));
    } while (lap.cores() > RESTING_CORES);
    HttpEndpoint.eventually()
        .until(() -> up.site().series("pinwatch_job_info", "simulated").size() == jobs);
  }
}
