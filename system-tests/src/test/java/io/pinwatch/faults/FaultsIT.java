package io.pinwatch.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.faults.SimulatedCluster.Job;
import io.pinwatch.faults.SimulatedCluster.Node;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.system.HttpEndpoint;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills and pauses every part and fills the spools' disk, while jobs of known cost run. Afterwards
 * every frame is in Kafka or counted as dropped, and every job is there once, with the totals of
 * its last frames that were not dropped. {@code scripts/faults} runs it for longer.
 */
class FaultsIT {
  private static final long SEED = Long.getLong("faults.seed", 1);
  private static final int FAULTS = Integer.getInteger("faults.count", 14);
  private static final int BROKERS = Integer.getInteger("faults.brokers", 1);
  private static final int REPLICAS = Integer.getInteger("faults.replicas", 1);
  private static final boolean SHARED_DATABASE =
      !"embedded".equals(System.getProperty("faults.database"));
  private static final Duration LONGEST = Duration.ofSeconds(Long.getLong("faults.longest", 10));
  private static final String DROPPED = "pinwatch_node_dropped_frames_total";
  private static final int PAGE = 1000;

  private record Totals(String state, int nodes, int threads, long cpuMillis, long waitMillis) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private Arrivals arrivals;

  @Test
  void totalsAreTheKnownOnesApartFromCountedDrops() throws Throwable {
    System.out.printf("Seed %d. The logs are in %s, and stay if it fails.%n", SEED, folder);
    try (var workload = new LightJob(folder);
        var rig = new TestDeployment(folder)) {
      rig.start(SEED, BROKERS, REPLICAS, workload.pid(), SHARED_DATABASE);
      var plan = new Plan(SEED, FAULTS, LONGEST, rig);
      int end = plan.seconds();
      try (var cluster = new SimulatedCluster(folder, rig, SEED, end)) {
        plan.run(rig::supervise);
        workload.rest();
        long cured = System.nanoTime();

        await(rig, () -> assertNoFrameVanished(rig, cluster, end));
        Map<String, Totals> known = known(cluster, end);
        for (HttpEndpoint replica : rig.analysisSites()) {
          await(rig, () -> assertSame(listed(replica), known));
          await(rig, () -> assertTotals(replica, known));
          await(rig, () -> assertMatchesTheKernel(replica, workload));
        }
        await(rig, () -> assertSeries(rig, cluster, known));
        long recovery = (System.nanoTime() - cured) / 1_000_000_000;
        await(rig, () -> assertThreadsAddUp(rig, known));
        assertThat(rig.kafka().records("pinwatch.dead-letters")).isEmpty();

        System.out.printf(
            "Passed: %d faults in %d s, with %d broker(s) and %d analysis replica(s).%n"
                + "%d jobs were right %d s after the last fault. %d frames arrived, with %d"
                + " repeats; %d were missing, and %.0f counted as dropped.%n",
            FAULTS,
            end,
            BROKERS,
            REPLICAS,
            known.size() + 1,
            recovery,
            arrivals.distinct(),
            arrivals.repeated(),
            arrivals.gaps(TestDeployment.REAL_NODE)
                + cluster.nodes().stream().mapToInt(node -> arrivals.missingUpTo(end, node)).sum(),
            rig.values(DROPPED).stream().mapToDouble(each -> each).sum());
      }
    }
  }

  private static void await(TestDeployment rig, ThrowingRunnable assertion) {
    HttpEndpoint.eventually()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(2))
        .failFast(rig::supervise)
        .ignoreException(UncheckedIOException.class)
        .untilAsserted(assertion);
  }

  private void assertNoFrameVanished(TestDeployment rig, SimulatedCluster cluster, int end)
      throws Exception {
    Stream.concat(
            cluster.nodes().stream().map(Node::spool),
            Stream.of(rig.disk().resolve(TestDeployment.REAL_NODE)))
        .forEach(spool -> assertThat(Host.list(spool)).noneMatch(name -> name.endsWith(".frame")));
    arrivals = new Arrivals(rig.kafka());
    for (Node node : cluster.nodes()) {
      long dropped = node.frameSender().dropped();
      assertThat(arrivals.of(node).length()).as(node.name()).isGreaterThan(end + 1);
      assertThat(arrivals.missingUpTo(end, node))
          .as(node.name())
          .isLessThanOrEqualTo((int) dropped);
      assertThat(dropped == 0 || node.onSmallDisk()).as("%s dropped frames", node.name()).isTrue();
    }
  }

  /** A job's counters are cumulative, so only drops at its very end take anything from it. */
  private Map<String, Totals> known(SimulatedCluster cluster, int end) {
    var known = new TreeMap<String, Totals>();
    for (Job job : cluster.jobs()) {
      int nodes = 0;
      long millis = 0;
      for (Node node : job.nodes()) {
        int last = arrivals.of(node).previousSetBit(job.to());
        if (last >= job.from()) {
          nodes++;
          millis += 1000L * (last - job.from());
        }
      }
      if (nodes > 0) {
        int waiting = job.threads() - job.pus();
        known.put(
            job.id(),
            new Totals(
                "ended", nodes, nodes * job.threads(), job.pus() * millis, waiting * millis));
      }
    }
    int all = cluster.nodes().size();
    known.put(SimulatedCluster.LASTING_JOB, new Totals("running", all, all, 1000L * all * end, 0));
    return known;
  }

  private static Map<String, Totals> listed(HttpEndpoint replica) {
    var listed = new TreeMap<String, Totals>();
    for (int offset = 0, total = 1; offset < total; offset += PAGE) {
      JsonObject page =
          replica.json(
              "/api/v1/jobs?user=%s&limit=%d&offset=%d"
                  .formatted(SimulatedCluster.USER, PAGE, offset));
      total = page.getInteger("total");
      for (Object row : page.getJsonArray("jobs")) {
        var job = (JsonObject) row;
        JsonObject metrics = job.getJsonObject("metrics");
        var totals =
            new Totals(
                job.getString("state"),
                metrics.getInteger("nodes"),
                metrics.getInteger("threads"),
                Math.round(1000 * metrics.getDouble("cpu_seconds", 0.0)),
                Math.round(1000 * metrics.getDouble("wait_seconds", 0.0)));
        assertThat(listed.put(job.getString("id"), totals)).as("listed twice: %s", job).isNull();
      }
    }
    return listed;
  }

  /** A job that was split or doubled shows as a second one, under a qualified id. */
  private static void assertSame(Map<String, Totals> listed, Map<String, Totals> known) {
    assertThat(
            Stream.concat(listed.keySet().stream(), known.keySet().stream())
                .distinct()
                .filter(id -> !known.containsKey(id) || !known.get(id).equals(listed.get(id)))
                .map(id -> "%n%s is %s, not %s".formatted(id, listed.get(id), known.get(id))))
        .isEmpty();
  }

  private static void assertTotals(HttpEndpoint replica, Map<String, Totals> known) {
    JsonObject total =
        replica.json("/api/v1/waste?by=user&key=" + SimulatedCluster.USER).getJsonObject("total");
    assertThat(total.getInteger("jobs")).isEqualTo(known.size());
    assertThat(Math.round(1000 * total.getDouble("cpu_seconds")))
        .isEqualTo(known.values().stream().mapToLong(Totals::cpuMillis).sum());
  }

  private static void assertMatchesTheKernel(HttpEndpoint replica, LightJob workload)
      throws IOException {
    assertThat(replica.json("/api/v1/jobs?node=" + TestDeployment.REAL_NODE).getInteger("total"))
        .isOne();
    assertThat(replica.job(LightJob.JOB)).isPresent();
    Run run = replica.job(LightJob.JOB).orElseThrow();
    assertThat(run.metrics().threads()).isOne();
    assertThat(run.metrics().cpuSeconds()).isCloseTo(workload.cpuSeconds(), within(0.002));
  }

  private void assertSeries(
      TestDeployment rig, SimulatedCluster cluster, Map<String, Totals> known) {
    assertThat(rig.values("pinwatch_job_cpu_seconds_total", quoted(SimulatedCluster.LASTING_JOB)))
        .containsExactly(known.get(SimulatedCluster.LASTING_JOB).cpuMillis() / 1e3);
    for (Node node : cluster.nodes()) {
      assertThat(rig.values(DROPPED, quoted(node.name())))
          .containsExactly((double) node.frameSender().dropped());
    }
    // A kill may take the frame that is in memory with it, and nobody is left to count that.
    int kills = arrivals.collectors(TestDeployment.REAL_NODE) - 1;
    assertThat(rig.values(DROPPED, quoted(TestDeployment.REAL_NODE)))
        .singleElement()
        .matches(
            dropped -> arrivals.gaps(TestDeployment.REAL_NODE) <= dropped + kills,
            "covers the gaps");
  }

  /** Threads are stored apart from their job's totals, and so can be lost apart from them. */
  private static void assertThreadsAddUp(TestDeployment rig, Map<String, Totals> known) {
    known.forEach(
        (id, totals) -> {
          var replicas = rig.analysisSites();
          var run = replicas.get(Math.floorMod(id.hashCode(), replicas.size())).job(id);
          assertThat(run).as(id).isPresent();
          var threads =
              run.orElseThrow().nodes().stream()
                  .flatMap(node -> node.processes().stream())
                  .flatMap(process -> process.threads().stream())
                  .mapToDouble(ThreadRun::cpuSeconds)
                  .summaryStatistics();
          assertThat(threads.getCount()).as(id).isEqualTo(totals.threads());
          assertThat(Math.round(1000 * threads.getSum())).as(id).isEqualTo(totals.cpuMillis());
        });
  }

  private static String quoted(String label) {
    return '"' + label + '"';
  }
}
