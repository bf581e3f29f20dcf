package io.pinwatch.bench.cluster;

import io.pinwatch.bench.cluster.JobPlan.Habit;
import io.pinwatch.wire.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A simulated Slurm cluster whose nodes are always full, and whose jobs have known totals. Each
 * node has a frame for each second from 0, and then one without jobs, which ends them all.
 */
public final class Cluster {
  public static final int JOBS_ON_SHARED_NODE = 4;
  private static final int MOST_FAULTS = 200;

  private final int threads;
  private final int seconds;
  private final List<JobPlan> jobs;
  private final List<ClusterNode> nodes;

  private Cluster(int nodeCount, int threads, int seconds, Schedule schedule) {
    this.threads = threads;
    this.seconds = seconds;
    jobs = schedule.jobs();
    var hardware = new Hardware(threads);
    List<ArrayList<JobPlan>> byNode =
        IntStream.range(0, nodeCount).mapToObj(_ -> new ArrayList<JobPlan>()).toList();
    for (JobPlan job : jobs) {
      byNode.subList(job.firstNode(), job.firstNode() + job.nodes()).forEach(on -> on.add(job));
    }
    nodes =
        IntStream.range(0, nodeCount)
            .mapToObj(node -> new ClusterNode(node, hardware, byNode.get(node)))
            .toList();
  }

  /**
   * One pinned job on a tenth of the nodes. Of each twenty others, five have a pinned job each, ten
   * run two pinned jobs together, three have wandering jobs, and two are shared by short ones.
   *
   * @param faultsFrom the second from which some jobs go wrong
   */
  public static Cluster mixed(int nodes, int threads, int seconds, int faultsFrom) {
    var schedule = new Schedule(nodes, seconds);
    schedule.exclusive(Habit.PINNED, 1);
    schedule.exclusive(Habit.PINNED, nodes / 10);
    for (int round = 0; !schedule.isFull(); round++) {
      schedule.exclusive(round % 4 == 3 ? Habit.RESTLESS : Habit.WANDERING, 1);
      schedule.shared(20, 100);
      for (int size : List.of(1, 1, 2, 1, 8, 1, 1)) {
        schedule.exclusive(Habit.PINNED, size);
      }
      schedule.exclusive(Habit.WANDERING, 2);
      schedule.shared(20, 100);
    }
    schedule.breakSome(MOST_FAULTS, faultsFrom);
    return new Cluster(nodes, threads, seconds, schedule);
  }

  /** One roaming job on so many nodes, and on one more a pinned job that goes wrong at the end. */
  public static Cluster ofWideJob(int nodes, int threads, int seconds) {
    var schedule = new Schedule(nodes + 1, seconds);
    schedule.exclusive(Habit.ROAMING, nodes);
    schedule.exclusive(Habit.PINNED, 1);
    schedule.breakSome(1, seconds - JobPlan.FAULT_SECONDS);
    return new Cluster(nodes + 1, threads, seconds, schedule);
  }

  /** Shared nodes only, whose jobs have eight threads and live between so many seconds. */
  public static Cluster ofSmallJobs(int nodes, int seconds, int shortest, int longest) {
    var schedule = new Schedule(nodes, seconds);
    while (!schedule.isFull()) {
      schedule.shared(shortest, longest);
    }
    return new Cluster(nodes, 8 * JOBS_ON_SHARED_NODE, seconds, schedule);
  }

  public int nodes() {
    return nodes.size();
  }

  /** On each node. */
  public int threads() {
    return threads;
  }

  public int seconds() {
    return seconds;
  }

  public List<JobPlan> jobs() {
    return jobs;
  }

  public Frame frame(int node, int second) {
    return nodes.get(node).frame(second);
  }

  public Totals totals(JobPlan job) {
    return nodes.subList(job.firstNode(), job.firstNode() + job.nodes()).stream()
        .flatMap(node -> node.shares.stream())
        .filter(share -> share.job.equals(job))
        .map(JobShare::totals)
        .reduce(Totals.NONE, Totals::plus);
  }
}
