package io.pinwatch.live.tables;

import io.pinwatch.live.job.JobNodes;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.Timeline;
import io.pinwatch.live.node.Window;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Moment;
import io.pinwatch.wire.ActivitySums;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Adds up the timelines of a job's nodes, on the job's clock. */
final class JobTimeline {
  /** Nodes sample at different moments of each second. */
  private static final double OUT_OF_STEP = 1;

  private record Lane(Timeline timeline, double from, double to) {
    /** The job stage may not have heard of the newest points yet. */
    DoubleStream times() {
      return timeline.times().map(age -> from + age).filter(time -> time < to + OUT_OF_STEP);
    }

    @Nullable ActivitySums at(double seconds) {
      return seconds < from || seconds >= to + OUT_OF_STEP
          ? null
          : timeline.near(
              seconds - from, Math.max(2 * timeline.spacing(), Window.LONGEST_INTERVAL / 2000.0));
    }
  }

  private JobTimeline() {}

  /** From the timelines of all its stays, by their keys. */
  static List<Moment> of(Map<String, Timeline> timelines, JobNodes jobNodes) {
    double start = jobNodes.start();
    var lanes = new ArrayList<Lane>();
    timelines.forEach(
        (key, timeline) -> {
          JobNodes.Part part = jobNodes.partOf(key);
          lanes.add(new Lane(timeline, part.offset() - start, part.time() - start));
        });
    return of(lanes);
  }

  /** From the one that the job stage keeps. */
  static List<Moment> of(JobTracker job) {
    return of(List.of(new Lane(job.timeline(), -job.nodes().start(), Double.POSITIVE_INFINITY)));
  }

  private static List<Moment> of(List<Lane> lanes) {
    double[] times = lanes.stream().flatMapToDouble(Lane::times).sorted().toArray();
    var moments = new ArrayList<Moment>();
    if (times.length > 0) {
      double finest =
          lanes.stream().mapToDouble(lane -> lane.timeline().spacing()).min().orElseThrow();
      double spacing =
          Math.max(finest, (times[times.length - 1] - times[0]) / Timeline.MOST_POINTS);
      double coarsest =
          lanes.stream().mapToDouble(lane -> lane.timeline().spacing()).max().orElseThrow();
      double gap = Math.max(Window.LONGEST_INTERVAL / 1000.0, 4 * Math.max(spacing, coarsest));
      for (double time : times) {
        if (!moments.isEmpty() && time - moments.getLast().seconds() > gap) {
          moments.add(Moment.unknown((double) Math.round(moments.getLast().seconds() + spacing)));
        }
        if (moments.isEmpty() || time - moments.getLast().seconds() >= spacing) {
          moments.add(momentAt(time, lanes));
        }
      }
    }
    return moments;
  }

  private static Moment momentAt(double seconds, List<Lane> lanes) {
    Metrics metrics =
        MetricsCalculator.of(
            SumMerger.of(
                lanes.stream().map(lane -> lane.at(seconds)).filter(Objects::nonNull).toList()));
    return new Moment(
        Math.round(seconds * 1000) / 1000.0,
        metrics.loadBalance(),
        metrics.waitRatio(),
        metrics.migrationRate(),
        metrics.averageActiveThreads(),
        metrics.usefulLoadBalance(),
        CoreTime.of(metrics));
  }
}
