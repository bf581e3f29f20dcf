package io.pinwatch.analysis.history;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.run.Metrics;
import io.pinwatch.wire.DailyMillis;
import io.pinwatch.wire.DailyUsage;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Divides a run's totals among the days of its life. What a total has gained since the last record
 * goes to the days since then, so a long job's earlier days keep their figures.
 */
public final class DailyUsages {
  static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /** More than the totals are kept for by default. Earlier days count as the first of these. */
  private static final int MOST_DAYS = 800;

  /** Far beyond any real job, and low enough that sums of many do not overflow. */
  private static final long MOST_MILLIS = 1L << 50;

  private final DailyUsage before;
  private final int firstDay;

  /** How much of the time since the last record falls on each day. */
  private final long[] recent;

  private DailyUsages(JobRecord last, JobStatus status) {
    before = last.getUsage();
    long end = status.getSampledAt();
    long start = Math.clamp(status.getStartedAt(), end - (MOST_DAYS - 1) * DAY_MILLIS, end);
    firstDay = dayOf(start);
    // Late frames add to a total with no time passing, and could belong to any day.
    long lastEnd = last.getStatus().getSampledAt();
    long from = last.hasUsage() && lastEnd < end ? Math.max(start, lastEnd) : start;
    recent = new long[dayOf(end) - firstDay + 1];
    for (int i = 0; i < recent.length; i++) {
      long midnight = (firstDay + i) * DAY_MILLIS;
      recent[i] = Math.max(0, Math.min(end + 1, midnight + DAY_MILLIS) - Math.max(from, midnight));
    }
  }

  /** The usage of a run whose last record is given, up to its new status. */
  public static DailyUsage after(JobRecord last, JobStatus status) {
    return new DailyUsages(last, status).of(status);
  }

  static int dayOf(long epochMillis) {
    return (int) Math.floorDiv(epochMillis, DAY_MILLIS);
  }

  private DailyUsage of(JobStatus status) {
    var usage = DailyUsage.newBuilder().setFirstDay(firstDay).setDays(recent.length);
    Metrics metrics = JobStatuses.metrics(status);
    updated(before.getAllocated(), metrics.allocatedCoreSeconds()).ifPresent(usage::setAllocated);
    updated(before.getCpu(), metrics.cpuSeconds()).ifPresent(usage::setCpu);

    updated(before.getUseful(), metrics.usefulSeconds()).ifPresent(usage::setUseful);
    status.getFindingsList().stream()
        .collect(
            Collectors.groupingBy(
                FindingRecord::getCause,
                TreeMap::new,
                Collectors.summingDouble(FindingRecord::getWastedCoreSeconds)))
        .forEach(
            (cause, waste) ->
                updated(before.getWastedOrDefault(cause, DailyMillis.getDefaultInstance()), waste)
                    .ifPresent(days -> usage.putWasted(cause, days)));
    return usage.build();
  }

  private Optional<DailyMillis> updated(DailyMillis old, @Nullable Double seconds) {
    if (seconds == null) {
      return Optional.empty();
    }
    long total = Math.clamp(Math.round(seconds * 1000), 0, MOST_MILLIS);
    long[] days = new long[recent.length];
    for (int i = 0; i < old.getValuesCount(); i++) {
      days[Math.clamp((long) before.getFirstDay() + i - firstDay, 0, days.length - 1)] +=
          old.getValues(i);
    }
    long gain = total - LongStream.of(days).sum();
    // An estimate that falls was too high on every day.
    spread(gain, gain < 0 ? days.clone() : recent, days);
    return Optional.of(
        DailyMillis.newBuilder().addAllValues(LongStream.of(days).boxed().toList()).build());
  }

  /** Adds exactly the amount to the days, in proportion to the weights. */
  private static void spread(long amount, long[] weights, long[] days) {
    long left = amount;
    long weightLeft = LongStream.of(weights).sum();
    for (int i = 0; left != 0; i++) {
      long part =
          weights[i] == weightLeft ? left : Math.round((double) left * weights[i] / weightLeft);
      days[i] += part;
      left -= part;
      weightLeft -= weights[i];
    }
  }
}
