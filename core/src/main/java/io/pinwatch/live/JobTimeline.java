package io.pinwatch.live;

import io.pinwatch.measure.Figures;
import io.pinwatch.measure.Sums;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Moment;
import io.pinwatch.wire.Measures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Adds the timelines of a job's stints up, on the job's clock. */
final class JobTimeline {
  /** Nodes sample at different moments of each second. */
  private static final double OUT_OF_STEP = 1;

  private record Lane(Timeline timeline, double from, double to) {
    /** The job stage may not have heard of the newest points yet. */
    DoubleStream times() {
      return timeline.times().map(age -> from + age).filter(time -> time < to + OUT_OF_STEP);
    }

    @Nullable Measures at(double seconds) {
      return seconds < from || seconds >= to + OUT_OF_STEP
          ? null
          : timeline.near(
              seconds - from, Math.max(2 * timeline.step(), Window.LONGEST_INTERVAL / 2000.0));
    }
  }

  private JobTimeline() {}

  static List<Moment> of(List<Stint> stints, Presence presence) {
    double start = presence.start();
    List<Lane> lanes =
        stints.stream()
            .map(
                stint -> {
                  Presence.Part part = presence.partOf(stint.key());
                  return new Lane(stint.timeline(), part.offset() - start, part.time() - start);
                })
            .toList();
    double[] times = lanes.stream().flatMapToDouble(Lane::times).sorted().toArray();
    var moments = new ArrayList<Moment>();
    if (times.length > 0) {
      double finest =
          lanes.stream().mapToDouble(lane -> lane.timeline().step()).min().orElseThrow();
      double step = Math.max(finest, (times[times.length - 1] - times[0]) / Timeline.MOST_POINTS);
      double coarsest =
          lanes.stream().mapToDouble(lane -> lane.timeline().step()).max().orElseThrow();
      double gap = Math.max(Window.LONGEST_INTERVAL / 1000.0, 4 * Math.max(step, coarsest));
      for (double time : times) {
        if (!moments.isEmpty() && time - moments.getLast().seconds() > gap) {
          moments.add(Moment.unknown((double) Math.round(moments.getLast().seconds() + step)));
        }
        if (moments.isEmpty() || time - moments.getLast().seconds() >= step) {
          moments.add(momentAt(time, lanes));
        }
      }
    }
    return moments;
  }

  private static Moment momentAt(double seconds, List<Lane> lanes) {
    Metrics metrics =
        Figures.of(
            Sums.of(
                lanes.stream().map(lane -> lane.at(seconds)).filter(Objects::nonNull).toList()));
    return new Moment(
        Math.round(seconds * 1000) / 1000.0,
        metrics.loadBalance(),
        metrics.waitRatio(),
        metrics.migrationRate(),
        metrics.averageActiveThreads());
  }
}
