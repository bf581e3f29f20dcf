package io.pinwatch.alert;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.SnapshotThreads;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The series of a job's nodes and threads. A job has all its threads on a node or none. The budget
 * goes first to jobs with findings; among equals, each gets one node before any gets a second, so
 * that a large job cannot take it all.
 */
final class ThreadSeries {
  static final int MOST_JOB_NODE_PAIRS = 20_000;

  private static final List<String> THREAD = List.of("job_id", "node", "rank", "thread");
  private static final Comparator<Snapshot> TROUBLED_FIRST =
      Comparator.<Snapshot, Boolean>comparing(snapshot -> !snapshot.getTroubled())
          .thenComparing(Snapshot::getNode);

  private record SeriesRequest(KnownJob job, Snapshot snapshot, int turn) {}

  private final GaugeMetricFamily onNode =
      new GaugeMetricFamily(
          "pinwatch_job_node_active_threads",
          "CPU time on the node over wall time",
          List.of("job_id", "cluster", "node"));
  private final GaugeMetricFamily running =
      new GaugeMetricFamily(
          "pinwatch_thread_cpu_ratio", "The part of the last seconds that it ran", THREAD);
  private final GaugeMetricFamily waiting =
      new GaugeMetricFamily(
          "pinwatch_thread_wait_ratio", "The part of the last seconds that it waited", THREAD);
  private final GaugeMetricFamily onPu =
      new GaugeMetricFamily(
          "pinwatch_thread_pu_ratio",
          "The part of the last seconds that it ran on the PU",
          List.of("job_id", "node", "rank", "thread", "pu"));
  private int budget;
  private long overBudget;

  private ThreadSeries(int budget) {
    this.budget = budget;
  }

  /** The jobs' order decides between equals, so it should change seldom. */
  static List<MetricFamilySamples> of(
      List<KnownJob> jobs, Function<KnownJob, Collection<Snapshot>> snapshots, int budget) {
    var requests = new ArrayList<SeriesRequest>();
    for (KnownJob job : jobs) {
      int turn = 0;
      for (Snapshot snapshot : snapshots.apply(job).stream().sorted(TROUBLED_FIRST).toList()) {
        requests.add(new SeriesRequest(job, snapshot, turn++));
      }
    }
    requests.sort(
        Comparator.<SeriesRequest, Boolean>comparing(request -> request.job().open().isEmpty())
            .thenComparingInt(SeriesRequest::turn));
    var series = new ThreadSeries(budget);
    requests.forEach(series::grant);
    return List.of(
        new GaugeMetricFamily(
            "pinwatch_thread_series_over_budget",
            "Series of threads that were left out",
            (double) series.overBudget),
        series.onNode,
        series.running,
        series.waiting,
        series.onPu);
  }

  private void grant(SeriesRequest request) {
    Snapshot snapshot = request.snapshot();
    String job = request.job().job().id();
    int cost = 2 * snapshot.getThreads() + snapshot.getCells();
    overBudget += 2L * snapshot.getOmittedThreads() + snapshot.getOmittedCells();
    if (onNode.samples.size() >= MOST_JOB_NODE_PAIRS) {
      overBudget += 1 + cost;
      return;
    }
    onNode.addMetric(
        List.of(job, Objects.toString(request.job().job().cluster(), ""), snapshot.getNode()),
        snapshot.getActiveThreads());
    if (cost > budget) {
      overBudget += cost;
    } else {
      budget -= cost;
      try {
        addThreads(job, snapshot.getNode(), SnapshotThreads.parseFrom(snapshot.getTable()));
      } catch (InvalidProtocolBufferException | IndexOutOfBoundsException _) {
        // A table is first read here, and a broken one must not fail the whole scrape.
        overBudget += cost;
      }
    }
  }

  private void addThreads(String job, String node, SnapshotThreads table) {
    var labels = new ArrayList<List<String>>();
    for (int thread = 0; thread < table.getNumberCount(); thread++) {
      labels.add(
          List.of(
              job,
              node,
              table.getRanks(table.getRank(thread)),
              Integer.toString(table.getNumber(thread))));
      running.addMetric(labels.getLast(), table.getCpu(thread) / 1000.0);
      if (table.getWait(thread) >= 0) {
        waiting.addMetric(labels.getLast(), table.getWait(thread) / 1000.0);
      }
    }
    for (int cell = 0; cell < table.getCellThreadCount(); cell++) {
      var withPu = new ArrayList<>(labels.get(table.getCellThread(cell)));
      withPu.add(Integer.toString(table.getCellPu(cell)));
      onPu.addMetric(withPu, table.getCellShare(cell) / 1000.0);
    }
  }
}
