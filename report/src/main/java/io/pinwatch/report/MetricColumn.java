package io.pinwatch.report;

import io.pinwatch.run.Counted;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Region;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A number that text, CSV and HTML all show, with its title and its meaning.
 *
 * @param key its name in JSON and CSV
 * @param explanation one line
 */
public record MetricColumn<T>(
    String key, String title, String explanation, Unit unit, Function<T, @Nullable Number> getter) {

  public enum Unit {
    NUMBER,
    SECONDS,
    RATIO,
    FACTOR
  }

  private static final List<String> LEADING =
      List.of(
          "useful_load_balance",
          "communication_efficiency",
          "parallel_efficiency",
          "wall_seconds",
          "cpu_seconds",
          "useful_seconds",
          "mpi_seconds",
          "openmp_seconds",
          "spin_seconds",
          "gc_seconds");

  public static final List<MetricColumn<Metrics>> METRICS =
      List.of(
          new MetricColumn<>(
              "wall_seconds",
              "Wall time",
              "From the start of the run to its end.",
              Unit.SECONDS,
              Metrics::wallSeconds),
          new MetricColumn<>(
              "cpu_seconds",
              "CPU time",
              "Time on a PU, summed over all threads.",
              Unit.SECONDS,
              Metrics::cpuSeconds),
          new MetricColumn<>(
              "workers",
              "Workers",
              "Threads that do a real part of the work.",
              Unit.NUMBER,
              Metrics::workers),
          new MetricColumn<>(
              "average_active_threads",
              "Active threads",
              "How many threads ran at once, on average.",
              Unit.NUMBER,
              Metrics::averageActiveThreads),
          new MetricColumn<>(
              "load_balance",
              "CPU time balance",
              "Mean over maximum CPU time of peers; spinning counts as work.",
              Unit.RATIO,
              Metrics::loadBalance),
          new MetricColumn<>(
              "useful_load_balance",
              "Useful balance",
              "The peers' mean useful time divided by the largest. Spinning is left out.",
              Unit.RATIO,
              Metrics::usefulLoadBalance),
          new MetricColumn<>(
              "wait_ratio",
              "Waiting",
              "Of the time that workers were ready to run, the part that they waited for a PU.",
              Unit.RATIO,
              Metrics::waitRatio),
          new MetricColumn<>(
              "activity_ratio",
              "Activity",
              "The part of their lifetime that threads spent running. Sleeping helpers count too.",
              Unit.RATIO,
              Metrics::activityRatio),
          new MetricColumn<>(
              "affinity_stability",
              "Affinity stability",
              "Threads' longest stays on one PU, over their lives.",
              Unit.RATIO,
              Metrics::affinityStability),
          new MetricColumn<>(
              "pinned_ratio",
              "Pinned",
              "Workers whose affinity mask lies within one core.",
              Unit.RATIO,
              Metrics::pinnedRatio),
          new MetricColumn<>(
              "migrations",
              "Migrations",
              "Moves of a thread from one PU to another.",
              Unit.NUMBER,
              Metrics::migrations),
          new MetricColumn<>(
              "migration_rate",
              "Migration rate",
              "Migrations for each worker and second.",
              Unit.NUMBER,
              Metrics::migrationRate),
          new MetricColumn<>(
              "serial_share",
              "Serial share",
              "The part of the wall time outside parallel regions.",
              Unit.RATIO,
              Metrics::serialShare),
          new MetricColumn<>(
              "serial_efficiency",
              "Serial efficiency",
              "Thread time that is not lost to serial code.",
              Unit.RATIO,
              Metrics::serialEfficiency),
          new MetricColumn<>(
              "region_efficiency",
              "Region efficiency",
              "Thread time that is not lost to synchronisation in regions.",
              Unit.RATIO,
              Metrics::regionEfficiency),
          new MetricColumn<>(
              "communication_efficiency",
              "Comm. efficiency",
              "Communication efficiency: the busiest peer's useful time divided by the wall time.",
              Unit.RATIO,
              Metrics::communicationEfficiency),
          new MetricColumn<>(
              "parallel_efficiency",
              "Parallel efficiency",
              "Useful balance times communication efficiency.",
              Unit.RATIO,
              Metrics::parallelEfficiency));

  public static final List<MetricColumn<ThreadRun>> THREADS =
      withOtherCounters(
          List.of(
              of(ThreadCounter.CPU),
              new MetricColumn<>(
                  "share",
                  "Share",
                  "Its part of the node's CPU time.",
                  Unit.RATIO,
                  ThreadRun::share),
              of(ThreadCounter.WAIT),
              new MetricColumn<>(
                  "active_ratio",
                  "Active",
                  "CPU time over elapsed time.",
                  Unit.RATIO,
                  ThreadRun::activeRatio),
              of(ThreadCounter.MIGRATIONS),
              of(ThreadCounter.OPENMP),
              of(ThreadCounter.MPI),
              new MetricColumn<>(
                  "elapsed_seconds",
                  "Elapsed",
                  "From its start to its end.",
                  Unit.SECONDS,
                  ThreadRun::elapsedSeconds),
              new MetricColumn<>(
                  "max_same_pu_seconds",
                  "Max same PU",
                  "Its longest wall-clock stretch without a change of PU.",
                  Unit.SECONDS,
                  ThreadRun::maxSamePuSeconds),
              new MetricColumn<>(
                  "start_seconds",
                  "Start",
                  "How long after its process it started.",
                  Unit.SECONDS,
                  ThreadRun::startSeconds),
              new MetricColumn<>(
                  "end_seconds",
                  "End",
                  "How long before its process it ended.",
                  Unit.SECONDS,
                  ThreadRun::endSeconds)));

  public static final List<MetricColumn<Region>> REGIONS =
      List.of(
          new MetricColumn<>(
              "wall_seconds",
              "Wall",
              "Time from the region's start to its end, over all instances.",
              Unit.SECONDS,
              Region::wallSeconds),
          new MetricColumn<>(
              "overhead",
              "Overhead",
              "Synchronisation time over the region's wall time.",
              Unit.RATIO,
              Region::overhead),
          new MetricColumn<>(
              "global_speedup",
              "Run gain",
              "The whole run's speedup if this region were perfectly balanced.",
              Unit.FACTOR,
              Region::globalSpeedup),
          new MetricColumn<>(
              "local_speedup",
              "Region gain",
              "The region's own speedup if it were perfectly balanced.",
              Unit.FACTOR,
              Region::localSpeedup),
          new MetricColumn<>(
              "scaling_efficiency",
              "Efficiency",
              "Wall time × threads of the first run, divided by that of this run.",
              Unit.RATIO,
              Region::scalingEfficiency),
          new MetricColumn<>(
              "threads", "Threads", "The size of the team.", Unit.NUMBER, Region::threads),
          new MetricColumn<>(
              "instances",
              "Instances",
              "How often the region ran.",
              Unit.NUMBER,
              Region::instances),
          new MetricColumn<>(
              "sync_seconds",
              "Sync",
              "A thread's mean time in barriers and other synchronisation.",
              Unit.SECONDS,
              Region::syncSeconds),
          new MetricColumn<>(
              "wait_seconds",
              "Wait",
              "The part of the synchronisation time that was spent waiting.",
              Unit.SECONDS,
              Region::waitSeconds));

  public static <T extends Counted> MetricColumn<T> of(ThreadCounter counter) {
    return new MetricColumn<>(
        counter.key,
        counter.title,
        counter.explanation,
        counter.unit == ThreadCounter.Unit.EVENTS ? Unit.NUMBER : Unit.SECONDS,
        row -> row.counters().get(counter));
  }

  /** A new counter comes last, so that the columns of a CSV file keep their places. */
  private static List<MetricColumn<ThreadRun>> withOtherCounters(
      List<MetricColumn<ThreadRun>> placed) {
    var all = new ArrayList<>(placed);
    for (ThreadCounter counter : ThreadCounter.SHOWN) {
      if (placed.stream().noneMatch(column -> column.key.equals(counter.key))) {
        all.add(of(counter));
      }
    }
    return List.copyOf(all);
  }

  /**
   * The order for people. The lists themselves have CSV's order, in which a new column comes last.
   */
  public static <T> List<MetricColumn<T>> usefulFirst(List<MetricColumn<T>> columns) {
    return columns.stream()
        .sorted(
            Comparator.comparingInt(
                column ->
                    LEADING.contains(column.key) ? LEADING.indexOf(column.key) : LEADING.size()))
        .toList();
  }

  /** Those of the columns for which some row has a value. */
  public static <T> List<MetricColumn<T>> known(List<MetricColumn<T>> columns, Collection<T> rows) {
    return columns.stream()
        .filter(column -> rows.stream().anyMatch(row -> column.value(row) != null))
        .toList();
  }

  public @Nullable Number value(T row) {
    return getter.apply(row);
  }

  /** The row's value with its unit, or the empty string. */
  public String text(T row) {
    return format(value(row));
  }

  /** Any value in this column's unit, such as a mean over rows. */
  public String format(@Nullable Number value) {
    return switch (unit) {
      case NUMBER -> Formats.number(value);
      case SECONDS -> Formats.seconds(value);
      case RATIO -> Formats.percent(value);
      case FACTOR -> Formats.factor(value);
    };
  }
}
