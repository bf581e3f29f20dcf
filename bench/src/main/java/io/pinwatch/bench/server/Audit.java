package io.pinwatch.bench.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.cluster.Cluster;
import io.pinwatch.bench.cluster.JobPlan;
import io.pinwatch.bench.cluster.Totals;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.HttpEndpoint;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares the job list with what the simulated jobs really did. */
record Audit(Cluster cluster, HttpEndpoint site) {
  private static final int PAGE = 1000;
  private static final int MISTAKES_SHOWN = 5;
  // The analysis may round each thread's time to a millisecond.
  private static final double SECONDS_PER_THREAD = 0.001;

  /** Waits until the analysis has taken in the last frames, which end every job. */
  void awaitAllEnded() {
    HttpEndpoint.eventually()
        .atMost(Duration.ofSeconds(90L + 2L * cluster.seconds()))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> count("state=running&q=simulated") == 0);
  }

  int count(String query) {
    // The list counts only so far beyond its offset.
    return site.json("/api/v1/jobs?offset=1000000000&" + query).getInteger("total");
  }

  /** Fails unless these jobs have their known totals, and findings just where they should. */
  void check(List<JobPlan> jobs) {
    Map<String, JsonObject> listed = listed();
    var mistakes = new ArrayList<String>();
    for (JobPlan job : jobs) {
      JsonObject entry = listed.get(job.id());
      (entry == null ? Optional.of("it is not listed") : mistake(job, entry))
          .ifPresent(mistake -> mistakes.add(job + ": " + mistake));
    }
    ResultPrinter.figure(
        "Jobs with the known totals and findings",
        "%,d of %,d",
        jobs.size() - mistakes.size(),
        jobs.size());
    assertThat(mistakes.stream().limit(MISTAKES_SHOWN).toList()).isEmpty();
  }

  private Optional<String> mistake(JobPlan job, JsonObject entry) {
    Totals known = cluster.totals(job);
    JsonObject metrics = entry.getJsonObject("metrics");
    double tolerance = SECONDS_PER_THREAD * known.threads();
    if (metrics.getInteger("nodes", 0) != job.nodes()
        || metrics.getInteger("threads", 0) != known.threads()
        || metrics.getLong("migrations", -1L) != known.migrations()
        || Math.abs(metrics.getDouble("cpu_seconds", -1.0) - known.cpuSeconds()) > tolerance
        || Math.abs(metrics.getDouble("wait_seconds", -1.0) - known.waitSeconds()) > tolerance) {
      return Optional.of("it has " + metrics + ", not " + known);
    }
    JsonArray findings = entry.getJsonArray("findings", new JsonArray());
    return findings.isEmpty() == job.isHealthy()
        ? Optional.empty()
        : Optional.of("its findings are " + findings);
  }

  private Map<String, JsonObject> listed() {
    var entries = new HashMap<String, JsonObject>();
    for (int offset = 0, total = 1; offset < total; offset += PAGE) {
      JsonObject page = site.json("/api/v1/jobs?limit=" + PAGE + "&offset=" + offset);
      total = page.getInteger("total");
      page.getJsonArray("jobs").stream()
          .map(JsonObject.class::cast)
          .forEach(entry -> entries.put(entry.getString("id"), entry));
    }
    return entries;
  }
}
