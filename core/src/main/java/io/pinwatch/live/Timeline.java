package io.pinwatch.live;

import io.pinwatch.measure.Figures;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Moment;
import io.pinwatch.wire.JobState;
import io.pinwatch.wire.Measures;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job's rolling measures over time, thinned out as it grows so that its size stays bounded. */
final class Timeline {
  private static final int MOST_MOMENTS = 240;
  private static final int VALUES = 5;

  private List<Moment> moments = new ArrayList<>();
  private double step = 0.9;

  List<Moment> moments() {
    return List.copyOf(moments);
  }

  void add(double seconds, Measures window) {
    if (!moments.isEmpty() && seconds - moments.getLast().seconds() < step) {
      return;
    }
    Metrics metrics = Figures.of(window);
    moments.add(
        new Moment(
            seconds,
            metrics.loadBalance(),
            metrics.waitRatio(),
            metrics.migrationRate(),
            metrics.averageActiveThreads()));
    if (moments.size() > MOST_MOMENTS) {
      moments =
          IntStream.range(0, moments.size())
              .filter(i -> i % 2 == 0)
              .mapToObj(moments::get)
              .collect(Collectors.toCollection(ArrayList::new));
      step *= 2;
    }
  }

  void save(JobState.Builder state) {
    state.setTimelineStep(step);
    for (Moment moment : moments) {
      state
          .addTimeline((float) moment.seconds())
          .addTimeline(orNaN(moment.loadBalance()))
          .addTimeline(orNaN(moment.waitRatio()))
          .addTimeline(orNaN(moment.migrationRate()))
          .addTimeline(orNaN(moment.averageActiveThreads()));
    }
  }

  void restore(JobState state) {
    step = state.getTimelineStep();
    for (int i = 0; i < state.getTimelineCount(); i += VALUES) {
      moments.add(
          new Moment(
              state.getTimeline(i),
              Figures.known(state.getTimeline(i + 1)),
              Figures.known(state.getTimeline(i + 2)),
              Figures.known(state.getTimeline(i + 3)),
              Figures.known(state.getTimeline(i + 4))));
    }
  }

  private static float orNaN(@Nullable Double value) {
    return value == null ? Float.NaN : value.floatValue();
  }
}
