package io.pinwatch.alert;

import io.pinwatch.run.Region;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rolling gauges of the few OpenMP regions in which each job loses most time. */
final class RegionSeries {
  static final int MOST_JOBS = 1000;

  private static final List<String> LABELS = List.of("job_id", "address", "level", "function");

  private RegionSeries() {}

  /** The jobs that come first have series first. */
  static List<MetricFamilySamples> of(Stream<KnownJob> byWorth) {
    List<KnownJob> all = byWorth.toList();
    List<KnownJob> jobs = all.subList(0, Math.min(MOST_JOBS, all.size()));
    var overLimit =
        new GaugeMetricFamily(
            "pinwatch_region_jobs_over_limit",
            "Jobs whose regions have no series, because there are too many",
            List.of());
    if (!all.isEmpty()) {
      overLimit.addMetric(List.of(), all.size() - jobs.size());
    }
    return List.of(
        overLimit,
        gauge("overhead_ratio", "Synchronisation over wall time", jobs, Region::overhead),
        gauge(
            "global_speedup_ratio",
            "How much faster the job would run if the region were balanced",
            jobs,
            Region::globalSpeedup));
  }

  private static MetricFamilySamples gauge(
      String name, String help, List<KnownJob> jobs, Function<Region, @Nullable Double> value) {
    var family = new GaugeMetricFamily("pinwatch_region_" + name, help, LABELS);
    for (KnownJob job : jobs) {
      for (Region region : job.regions()) {
        Double known = value.apply(region);
        if (known != null) {
          family.addMetric(
              List.of(
                  job.job().id(),
                  String.valueOf(region.address()),
                  String.valueOf(region.level()),
                  region.function()),
              known);
        }
      }
    }
    return family;
  }
}
