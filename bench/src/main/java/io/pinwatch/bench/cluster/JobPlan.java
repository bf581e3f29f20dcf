package io.pinwatch.bench.cluster;

/**
 * What a simulated job does. Times are seconds from the cluster's first frame.
 *
 * @param firstSlot on each of its nodes, the job has a rank in each of so many slots from this one
 * @param born may be long before the first frame
 * @param lastSecond the last frame that has it
 * @param faultAt when each rank's workers are stacked on one PU for a while, or {@link #NO_FAULT}
 */
public record JobPlan(
    int number,
    Habit habit,
    int firstNode,
    int nodes,
    int firstSlot,
    int slots,
    double born,
    int lastSecond,
    int faultAt) {
  static final int NO_FAULT = Integer.MAX_VALUE;
  static final int FAULT_SECONDS = 20;

  /** How its workers are placed. */
  public enum Habit {
    PINNED(0),
    WANDERING(0.5),
    /** Moves often enough for a finding, even on two cores, where half its moves change none. */
    RESTLESS(20),
    /** Every thread works, and visits every PU of its node in turn. */
    ROAMING(6);

    final double movesPerSecond;

    Habit(double movesPerSecond) {
      this.movesPerSecond = movesPerSecond;
    }
  }

  public String id() {
    return Integer.toString(7_000_000 + number);
  }

  public boolean hasFault() {
    return faultAt != NO_FAULT;
  }

  /** Whether any finding about it would be a false alarm. */
  public boolean isHealthy() {
    return !hasFault() && (habit == Habit.PINNED || habit == Habit.WANDERING);
  }

  boolean livesIn(int second) {
    return born < second && second <= lastSecond;
  }

  double secondsStacked(int second) {
    return Math.clamp((long) second - faultAt, 0, FAULT_SECONDS);
  }

  boolean isStacked(int second) {
    return second > faultAt && second - faultAt <= FAULT_SECONDS;
  }

  JobPlan withFaultAt(int second) {
    return new JobPlan(number, habit, firstNode, nodes, firstSlot, slots, born, lastSecond, second);
  }
}
