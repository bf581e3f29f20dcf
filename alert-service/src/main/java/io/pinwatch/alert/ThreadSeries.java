package io.pinwatch.alert;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.alert.Families.Family;
import io.pinwatch.service.FailureGuard;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.SnapshotThreads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The series of jobs' nodes and threads, in one scrape. A job has all its threads on a node or
 * none. The budget goes first to jobs with findings; among equals, each gets one node before any
 * gets a second, so that a large job cannot take it all.
 */
final class ThreadSeries {
  static final int MOST_JOB_NODE_PAIRS = 20_000;

  private static final String[] THREAD = {"job_id", "node", "rank", "thread"};
  private static final Family OVER_BUDGET =
      Family.gauge("thread_series_over_budget", "Series of threads that were left out");
  private static final Family ON_NODE =
      Family.gauge(
          "job_node_active_threads",
          "CPU time on the node over wall time",
          "job_id",
          "cluster",
          "node");
  private static final Family RUNNING =
      Family.gauge("thread_cpu_ratio", "The part of the last seconds that it ran", THREAD);
  private static final Family WAITING =
      Family.gauge("thread_wait_ratio", "The part of the last seconds that it waited", THREAD);
  private static final Family ON_PU =
      Family.gauge(
          "thread_pu_ratio",
          "The part of the last seconds that it ran on the PU",
          "job_id",
          "node",
          "rank",
          "thread",
          "pu");

  private static final Comparator<Snapshot> TROUBLED_FIRST =
      Comparator.<Snapshot, Boolean>comparing(snapshot -> !snapshot.getTroubled())
          .thenComparing(Snapshot::getNode);

  private record SeriesRequest(KnownJob job, Snapshot snapshot, int turn) {}

  private final Families families;
  private final FailureGuard guard;
  private int budget;
  private int pairs;
  private long overBudget;

  ThreadSeries(Families families, FailureGuard guard, int budget) {
    this.families = families;
    this.guard = guard;
    this.budget = budget;
  }

  /** The jobs' order decides between equals, so it should change seldom. */
  void add(List<KnownJob> jobs, Function<KnownJob, Collection<Snapshot>> snapshots) {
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
    requests.forEach(request -> guard.run(request.job().job().id(), () -> grant(request)));
    families.add(OVER_BUDGET, overBudget);
  }

  private void grant(SeriesRequest request) {
    Snapshot snapshot = request.snapshot();
    String job = request.job().job().id();
    int cost = 2 * snapshot.getThreads() + snapshot.getCells();
    overBudget += 2L * snapshot.getOmittedThreads() + snapshot.getOmittedCells();
    if (++pairs > MOST_JOB_NODE_PAIRS) {
      overBudget += 1 + cost;
      return;
    }
    String cluster = Objects.toString(request.job().job().cluster(), "");
    families.add(ON_NODE, snapshot.getActiveThreads(), job, cluster, snapshot.getNode());
    if (cost > budget) {
      overBudget += cost;
    } else {
      budget -= cost;
      addThreads(job, snapshot.getNode(), tableOf(snapshot));
    }
  }

  private static SnapshotThreads tableOf(Snapshot snapshot) {
    try {
      return SnapshotThreads.parseFrom(snapshot.getTable());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the table of its threads is damaged", e);
    }
  }

  private void addThreads(String job, String node, SnapshotThreads table) {
    String[] numbers = new String[table.getNumberCount()];
    for (int thread = 0; thread < numbers.length; thread++) {
      String rank = table.getRanks(table.getRank(thread));
      numbers[thread] = Integer.toString(table.getNumber(thread));
      families.add(RUNNING, table.getCpu(thread) / 1000.0, job, node, rank, numbers[thread]);
      if (table.getWait(thread) >= 0) {
        families.add(WAITING, table.getWait(thread) / 1000.0, job, node, rank, numbers[thread]);
      }
    }
    for (int cell = 0; cell < table.getCellThreadCount(); cell++) {
      int thread = table.getCellThread(cell);
      String rank = table.getRanks(table.getRank(thread));
      String pu = Integer.toString(table.getCellPu(cell));
      families.add(ON_PU, table.getCellShare(cell) / 1000.0, job, node, rank, numbers[thread], pu);
    }
  }
}
