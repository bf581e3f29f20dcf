package io.pinwatch.live.node;

import io.pinwatch.measure.CounterSums;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Spread;
import io.pinwatch.wire.Step;
import io.pinwatch.wire.TimelineState;
import io.pinwatch.wire.WindowSummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A job's rolling measures on a node over its age, as sums that add up across nodes. Points may
 * come in any order, and are thinned out as they grow so that their number stays bounded.
 */
public final class Timeline {
  public static final int MOST_POINTS = 240;

  // A point's values, in the order in which they are stored. Times are for one second of wall time.
  private static final int SECONDS = 0;
  private static final int CPU = 1;
  private static final int BUSIEST = 2;
  private static final int WORKERS = 3;
  private static final int WAITED = 4;
  private static final int ASKED = 5;
  private static final int MOVES = 6;
  private static final int LIVED = 7;
  private static final int PEERS = 8;
  private static final int PEERS_CPU = 9;
  private static final int PEERS_MOST = 10;
  private static final int RANKED = 11;
  // A point that was stored with these alone has NaN for the rest.
  private static final int FIRST_VALUES = 12;
  private static final int CORES = 12;
  private static final int PEERS_USEFUL = 13;
  private static final int PEERS_MOST_USEFUL = 14;
  private static final int FIRST_COUNTER = 15;
  private static final List<ThreadCounter> COUNTERS =
      List.of(
          ThreadCounter.WAIT,
          ThreadCounter.USEFUL,
          ThreadCounter.OPENMP,
          ThreadCounter.MPI,
          ThreadCounter.SPIN,
          ThreadCounter.GC);
  private static final int VALUES = FIRST_COUNTER + COUNTERS.size();

  private final List<float[]> points = new ArrayList<>();
  private double spacing = 0.9;

  /** The least time between two points. */
  public double spacing() {
    return spacing;
  }

  public boolean isEmpty() {
    return points.isEmpty();
  }

  public DoubleStream times() {
    return points.stream().mapToDouble(point -> point[SECONDS]);
  }

  public void add(WindowSummary verdict) {
    double seconds = verdict.getAge() / 1000.0;
    // Once its last thread has ended, a job is only waiting to be declared over.
    if (verdict.getRecent().getThreads() == 0 || nearest(seconds, spacing) != null) {
      return;
    }
    points.add(indexAfter(seconds), pointOf(seconds, verdict.getWindow()));
    if (points.size() > MOST_POINTS) {
      spacing *= 2;
      var all = List.copyOf(points);
      points.clear();
      all.stream()
          .filter(point -> nearest(point[SECONDS], spacing) == null)
          .forEachOrdered(points::add);
    }
  }

  /** The measures closest to an age, if some lie within the given seconds of it. */
  public @Nullable ActivitySums near(double seconds, double within) {
    float[] point = nearest(seconds, within);
    return point == null ? null : measuresOf(point);
  }

  private float @Nullable [] nearest(double seconds, double within) {
    int after = indexAfter(seconds);
    double ahead = after == points.size() ? within : points.get(after)[SECONDS] - seconds;
    double back = after == 0 ? within : seconds - points.get(after - 1)[SECONDS];
    return Math.min(ahead, back) >= within ? null : points.get(ahead < back ? after : after - 1);
  }

  private int indexAfter(double seconds) {
    if (points.isEmpty() || points.getLast()[SECONDS] <= seconds) {
      return points.size();
    }
    int found =
        Collections.binarySearch(
            points,
            new float[] {(float) seconds},
            Comparator.comparingDouble(point -> point[SECONDS]));
    return found < 0 ? -found - 1 : found + 1;
  }

  private static float[] pointOf(double seconds, ActivitySums window) {
    PeerSums main = MetricsCalculator.mainPeers(window);
    double wall = window.getWall();
    float[] point = new float[VALUES];
    point[SECONDS] = (float) seconds;
    point[CPU] = (float) (window.getCpu() / wall);
    point[BUSIEST] = (float) (window.getBusiest() / wall);
    point[WORKERS] = (float) window.getWorkers();
    point[WAITED] = (float) (window.getWaiting().getPart() / wall);
    point[ASKED] = (float) (window.getWaiting().getWhole() / wall);
    point[MOVES] = (float) (window.getMoving().getPart() / wall);
    point[LIVED] = (float) (window.getMoving().getWhole() / wall);
    point[PEERS] = (float) main.getCpu().getCount();
    point[PEERS_CPU] = (float) (main.getCpu().getSum() / wall);
    point[PEERS_MOST] = (float) (main.getCpu().getMax() / wall);
    point[RANKED] =
        window.getStepsList().stream().anyMatch(spacing -> spacing.getThreads().equals(main))
            ? 1
            : 0;
    point[CORES] = (float) window.getAllocatedCores();
    point[PEERS_USEFUL] =
        main.getUseful().getCount() == 0 ? Float.NaN : (float) (main.getUseful().getSum() / wall);
    point[PEERS_MOST_USEFUL] = (float) (main.getUseful().getMax() / wall);
    for (int i = 0; i < COUNTERS.size(); i++) {
      point[FIRST_COUNTER + i] = (float) (CounterSums.get(window, COUNTERS.get(i)) / wall);
    }
    return point;
  }

  private static ActivitySums measuresOf(float[] point) {
    var peers =
        PeerSums.newBuilder()
            .setCpu(
                Spread.newBuilder()
                    .setCount((int) point[PEERS])
                    .setSum(point[PEERS_CPU])
                    .setMax(point[PEERS_MOST]));
    var measures =
        ActivitySums.newBuilder()
            .setThreads(1)
            .setWall(1)
            .setCpu(point[CPU])
            .setBusiest(point[BUSIEST])
            .setWorkers((int) point[WORKERS])
            .setWaiting(Fraction.newBuilder().setPart(point[WAITED]).setWhole(point[ASKED]))
            .setMoving(Fraction.newBuilder().setPart(point[MOVES]).setWhole(point[LIVED]));
    if (!Float.isNaN(point[CORES])) {
      measures.setAllocatedCoreSeconds(point[CORES]);
    }
    if (!Float.isNaN(point[PEERS_USEFUL])) {
      peers.setUseful(
          Spread.newBuilder()
              .setCount((int) point[PEERS])
              .setSum(point[PEERS_USEFUL])
              .setMax(point[PEERS_MOST_USEFUL]));
    }
    for (int i = 0; i < COUNTERS.size(); i++) {
      CounterSums.add(measures, COUNTERS.get(i), point[FIRST_COUNTER + i]);
    }
    return (point[RANKED] > 0
            ? measures.addSteps(Step.newBuilder().setThreads(peers))
            : measures.setTeam(peers))
        .build();
  }

  public TimelineState save() {
    var state =
        TimelineState.newBuilder().setSpacing(spacing).setMorePerPoint(VALUES - FIRST_VALUES);
    for (float[] point : points) {
      for (int i = 0; i < FIRST_VALUES; i++) {
        state.addValues(point[i]);
      }
      for (int i = FIRST_VALUES; i < VALUES; i++) {
        state.addMoreValues(point[i]);
      }
    }
    return state.build();
  }

  public void restore(TimelineState state) {
    spacing = state.getSpacing();
    int more = state.getMorePerPoint();
    for (int index = 0; index < state.getValuesCount() / FIRST_VALUES; index++) {
      float[] point = new float[VALUES];
      for (int i = 0; i < FIRST_VALUES; i++) {
        point[i] = state.getValues(index * FIRST_VALUES + i);
      }
      for (int i = 0; i < VALUES - FIRST_VALUES; i++) {
        point[FIRST_VALUES + i] = i < more ? state.getMoreValues(index * more + i) : Float.NaN;
      }
      points.add(point);
    }
  }
}
