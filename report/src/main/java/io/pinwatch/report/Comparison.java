package io.pinwatch.report;

import io.pinwatch.run.Job;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs side by side, each set against the first.
 *
 * @param basis which time the rows compare; null if there is none that every run has
 * @param scaling whether the runs are a scaling study. Otherwise they show a change, and have no
 *     efficiencies.
 * @param regions each region across the runs, the longest in the last run first
 */
public record Comparison(
    @Nullable Basis basis, boolean scaling, List<Row> rows, List<RegionRow> regions) {
  /** Holds the thread count of a run in a series, which counts whether or not the threads work. */
  public static final String THREADS_VARIABLE = "PINWATCH_THREADS";

  /** A region has stopped scaling when its efficiency is below this. */
  private static final double POOR_EFFICIENCY = 0.7;

  /** A region with a smaller part of its run's time in regions is not worth naming. */
  private static final double NOTABLE_SHARE = 0.05;

  /** The times by which runs can be compared, the best first. */
  public enum Basis {
    WALL_TIME("Wall time"),
    BUSIEST_THREAD("Busiest thread"),
    TIME_IN_REGIONS("Time in regions");

    private final String title;

    Basis(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }

    private @Nullable Double secondsOf(Run run) {
      return switch (this) {
        case WALL_TIME -> run.metrics().wallSeconds();
        case BUSIEST_THREAD ->
            run.threads()
                .map(ThreadRun::cpuSeconds)
                .filter(Objects::nonNull)
                .max(Double::compare)
                .orElse(null);
        case TIME_IN_REGIONS -> run.regions().isEmpty() ? null : secondsInRegions(run);
      };
    }
  }

  /**
   * One run.
   *
   * @param threads those that share the work
   * @param speedup null unless this run and the first have both ended
   * @param efficiency speedup over the growth in threads
   */
  public record Row(
      Run run,
      @Nullable Integer threads,
      @Nullable Double seconds,
      @Nullable Double speedup,
      @Nullable Double efficiency) {}

  /**
   * One region.
   *
   * @param byRun keyed by the run's position; each has its scaling efficiency where that is known
   */
  public record RegionRow(String function, @Nullable String location, Map<Integer, Region> byRun) {}

  /** The region that stops scaling first, and the run in which it does. */
  public record Limit(Region region, Run run) {}

  public record RegionKey(
      String function,
      @Nullable String location,
      @Nullable String address,
      @Nullable Integer level,
      @Nullable Integer ancestorThread) {
    public static RegionKey of(Region r) {
      return new RegionKey(r.function(), r.location(), r.address(), r.level(), r.ancestorThread());
    }
  }

  public static Comparison of(List<Run> given) {
    Basis basis = basisOf(given);
    boolean scaling = isScalingStudy(given);
    List<Run> runs = withRegionEfficiency(given, scaling);
    var rows = new ArrayList<Row>();
    for (Run run : runs) {
      Integer threads = parallelism(run);
      Double seconds = basis == null ? null : basis.secondsOf(run);
      Double baseSeconds = rows.isEmpty() ? seconds : rows.getFirst().seconds();
      Integer baseThreads = rows.isEmpty() ? threads : rows.getFirst().threads();
      boolean ended = hasEnded(run) && hasEnded(runs.getFirst());
      rows.add(
          new Row(
              run,
              threads,
              seconds,
              ended ? efficiency(baseSeconds, 1, seconds, 1) : null,
              ended && scaling ? efficiency(baseSeconds, baseThreads, seconds, threads) : null));
    }
    return new Comparison(basis, scaling, rows, regionRows(runs));
  }

  /**
   * Puts jobs that were chosen in no order with their baseline first: a series of thread counts by
   * its counts, and other jobs by their starts.
   */
  public static List<Run> inDefaultOrder(List<Run> jobs) {
    var runs = new ArrayList<>(jobs);
    runs.sort(Comparator.comparingLong(run -> run.job() == null ? 0 : run.job().startedAt()));
    boolean distinct =
        runs.stream().map(Comparison::parallelism).filter(Objects::nonNull).distinct().count()
            == runs.size();
    // Fewer threads are the usual cure for queueing, and two runs are usually before and after.
    boolean series =
        (runs.size() > 2 && runs.stream().noneMatch(Comparison::queues))
            || runs.stream()
                .allMatch(run -> askedThreads(run) != null || run.threads().findAny().isEmpty());
    if (distinct && series) {
      runs.sort(Comparator.comparingInt(run -> Objects.requireNonNull(parallelism(run))));
    }
    return runs;
  }

  /** The runs, whose regions have their efficiencies against this comparison's first run. */
  public List<Run> runs() {
    return rows.stream().map(Row::run).toList();
  }

  public boolean hasUnfinishedRuns() {
    return !runs().stream().allMatch(Comparison::hasEnded);
  }

  private static boolean hasEnded(Run run) {
    return run.job() == null || run.job().state() == Job.State.ENDED;
  }

  private static boolean queues(Run run) {
    return run.findings().stream()
        .anyMatch(
            f ->
                f.severity() != Severity.INFO
                    && (f.kind() == Kind.OVERSUBSCRIPTION || f.kind() == Kind.THROTTLING));
  }

  /** A study adds threads to its first run. Of two runs, a second that cures the first is a fix. */
  private static boolean isScalingStudy(List<Run> runs) {
    if (runs.stream().allMatch(run -> askedThreads(run) != null)) {
      return true;
    }
    List<Integer> counts =
        runs.stream().map(Comparison::parallelism).filter(Objects::nonNull).toList();
    return counts.size() == runs.size()
        && Collections.min(counts).equals(counts.getFirst())
        && Collections.max(counts) > counts.getFirst()
        && (runs.size() > 2 || RunChanges.alarmsOnlyIn(runs.getFirst(), runs.getLast()).isEmpty());
  }

  /** Gives each region its efficiency against the same region in the first run. */
  public static List<Run> withScalingEfficiency(List<Run> runs) {
    return withRegionEfficiency(runs, true);
  }

  private static List<Run> withRegionEfficiency(List<Run> runs, boolean scaling) {
    if (runs.size() < 2) {
      return runs;
    }
    var first = new HashMap<RegionKey, Region>();
    if (scaling && hasEnded(runs.getFirst())) {
      runs.getFirst().regions().forEach(region -> first.putIfAbsent(RegionKey.of(region), region));
    }
    return runs.stream()
        .map(
            run ->
                run.withRegions(
                    run.regions().stream()
                        .map(r -> against(first.get(RegionKey.of(r)), runs.getFirst(), r, run))
                        .toList()))
        .toList();
  }

  /** Of the regions that matter in the last run, the one that scaled poorly earliest. */
  public @Nullable Limit firstToStopScaling() {
    int last = rows.size() - 1;
    double least = last < 0 ? 0 : NOTABLE_SHARE * secondsInRegions(rows.get(last).run());
    List<RegionRow> notable =
        regions.stream()
            .filter(
                row -> wall(row.byRun().get(last)) >= least && scalesPoorly(row.byRun().get(last)))
            .toList();
    for (int at = 0; at <= last; at++) {
      for (RegionRow row : notable) {
        Region region = row.byRun().get(at);
        if (region != null && scalesPoorly(region)) {
          return new Limit(region, rows.get(at).run());
        }
      }
    }
    return null;
  }

  private static boolean scalesPoorly(@Nullable Region region) {
    Double efficiency = region == null ? null : region.scalingEfficiency();
    return efficiency != null && efficiency < POOR_EFFICIENCY;
  }

  private static @Nullable Basis basisOf(List<Run> runs) {
    return Stream.of(Basis.values())
        .filter(basis -> runs.stream().allMatch(run -> basis.secondsOf(run) != null))
        .findFirst()
        .orElse(null);
  }

  /** The workers; where a report has regions alone, the largest team in each process. */
  private static @Nullable Integer parallelism(Run run) {
    Integer asked = askedThreads(run);
    if (asked != null) {
      return asked;
    }
    Integer workers = run.metrics().workers();
    if (workers != null && workers > 0) {
      return workers;
    }
    int processes =
        Math.max(1, run.nodes().stream().mapToInt(node -> node.processes().size()).sum());
    return run.regions().stream()
        .map(Region::threads)
        .filter(Objects::nonNull)
        .max(Integer::compare)
        .map(team -> team * processes)
        .orElse(null);
  }

  private static List<RegionRow> regionRows(List<Run> runs) {
    var rows = new LinkedHashMap<RegionKey, RegionRow>();
    for (int at = 0; at < runs.size(); at++) {
      for (Region region : runs.get(at).regions()) {
        rows.computeIfAbsent(
                RegionKey.of(region),
                key -> new RegionRow(key.function(), key.location(), new HashMap<>()))
            .byRun()
            .putIfAbsent(at, region);
      }
    }
    return rows.values().stream()
        .sorted(Comparator.comparingDouble(row -> -wall(row.byRun().get(runs.size() - 1))))
        .toList();
  }

  private static Region against(@Nullable Region base, Run baseRun, Region r, Run run) {

    return r.withScalingEfficiency(
        base == null || !hasEnded(run)
            ? null
            : efficiency(
                base.wallSeconds(), threads(base, baseRun), r.wallSeconds(), threads(r, run)));
  }

  /** In a series, a region that keeps to a smaller team leaves the other threads idle. */
  private static @Nullable Integer threads(Region region, Run run) {
    Integer asked = askedThreads(run);
    return asked == null ? region.threads() : asked;
  }

  private static @Nullable Integer askedThreads(Run run) {
    String asked = run.configuration().environment().getOrDefault(THREADS_VARIABLE, "");
    return asked.matches("[1-9][0-9]{0,5}") ? Integer.valueOf(asked) : null;
  }

  private static @Nullable Double efficiency(
      @Nullable Double baseSeconds,
      @Nullable Integer baseThreads,
      @Nullable Double seconds,
      @Nullable Integer threads) {
    if (baseSeconds == null || baseThreads == null || seconds == null || threads == null) {
      return null;
    }
    double efficiency = baseSeconds * baseThreads / (seconds * threads);
    return efficiency > 0 && Double.isFinite(efficiency) ? efficiency : null;
  }

  /** Nested regions lie within the outermost ones, and so do not count. */
  private static double secondsInRegions(Run run) {
    int outermost = run.regions().stream().mapToInt(Comparison::level).min().orElse(0);
    return run.regions().stream()
        .filter(region -> level(region) == outermost)
        .mapToDouble(Comparison::wall)
        .sum();
  }

  private static int level(Region region) {
    return Objects.requireNonNullElse(region.level(), 0);
  }

  private static double wall(@Nullable Region region) {
    return region == null ? 0 : Objects.requireNonNullElse(region.wallSeconds(), 0.0);
  }
}
