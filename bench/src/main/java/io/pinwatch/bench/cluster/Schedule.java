package io.pinwatch.bench.cluster;

import io.pinwatch.bench.cluster.JobPlan.Habit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Fills a cluster's nodes with jobs, one node after the other. */
final class Schedule {
  private static final int SLOTS_OF_SMALL_JOB = Hardware.SLOTS / Cluster.JOBS_ON_SHARED_NODE;
  private static final int SECONDS_FOR_A_FINDING = 12;
  private static final int OLDEST_SECONDS = 4 * 3600;

  private final List<JobPlan> jobs = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private final int nodes;
  private final int seconds;
  private int next;

  Schedule(int nodes, int seconds) {
    this.nodes = nodes;
    this.seconds = seconds;
  }

  boolean isFull() {
    return next == nodes;
  }

  List<JobPlan> jobs() {
    return List.copyOf(jobs);
  }

  /** A job that has whole nodes, as far as there are any left, from long before to the end. */
  void exclusive(Habit habit, int wanted) {
    int given = Math.min(wanted, nodes - next);
    if (given > 0) {
      add(habit, given, 0, Hardware.SLOTS, -random.nextDouble(60, OLDEST_SECONDS), seconds - 1);
      next += given;
    }
  }

  /** A node on which small jobs follow each other, each with a life between the given seconds. */
  void shared(int shortest, int longest) {
    if (isFull()) {
      return;
    }
    for (int slot = 0; slot < Hardware.SLOTS; slot += SLOTS_OF_SMALL_JOB) {
      for (int first = 0; first < seconds; ) {
        int end = Math.min(seconds, first + random.nextInt(shortest, longest + 1));
        Habit habit = random.nextBoolean() ? Habit.PINNED : Habit.WANDERING;
        if (end - first >= SECONDS_FOR_A_FINDING && jobs.size() % 10 == 0) {
          habit = Habit.RESTLESS;
        }
        add(habit, 1, slot, SLOTS_OF_SMALL_JOB, first - random.nextDouble(0.1, 0.9), end - 1);
        first = end;
      }
    }
    next++;
  }

  private void add(Habit habit, int count, int slot, int slots, double born, int lastSecond) {
    jobs.add(
        new JobPlan(
            jobs.size(), habit, next, count, slot, slots, born, lastSecond, JobPlan.NO_FAULT));
  }

  /** Spreads faults from a second on over pinned jobs of one whole node. The first is spared. */
  void breakSome(int most, int from) {
    int span = seconds - JobPlan.FAULT_SECONDS - from;
    List<JobPlan> victims =
        jobs.stream()
            .filter(job -> job.habit() == Habit.PINNED && job.nodes() == 1)
            .filter(job -> job.slots() == Hardware.SLOTS && job.number() > 0)
            .toList();
    int count = span < 0 ? 0 : Math.min(most, victims.size());
    for (int fault = 0; fault < count; fault++) {
      JobPlan job = victims.get(fault * victims.size() / count);
      jobs.set(job.number(), job.withFaultAt(from + random.nextInt(span + 1)));
    }
  }
}
