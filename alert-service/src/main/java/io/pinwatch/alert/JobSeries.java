package io.pinwatch.alert;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.topology.Distance;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/**
 * The job series, made from the active jobs at each scrape. No meter is registered for a job, so
 * none can be left behind.
 */
@Singleton
class JobSeries extends Collector {
  private static final List<String> JOB = List.of("job_id", "run_id");

  /** When there are too many jobs, those with open findings stay, and then the largest. */
  private static final Comparator<KnownJob> WORTH =
      Comparator.<KnownJob, Boolean>comparing(job -> job.open().isEmpty())
          .thenComparingDouble(job -> -Objects.requireNonNullElse(job.whole().cpuSeconds(), 0.0));

  /** An order that no sample changes, so that threads do not lose their series by turns. */
  private static final Comparator<KnownJob> OLDEST =
      Comparator.<KnownJob>comparingLong(known -> known.job().startedAt())
          .thenComparing(known -> known.job().id());

  private final ActiveJobs activeJobs;
  private final int mostJobs;
  private final int threadBudget;

  JobSeries(
      ActiveJobs activeJobs,
      @ConfigProperty(name = "pinwatch.max-jobs-in-metrics") int mostJobs,
      @ConfigProperty(name = "pinwatch.max-thread-series") int threadBudget) {
    this.threadBudget = threadBudget;
    this.activeJobs = activeJobs;
    this.mostJobs = mostJobs;
  }

  void publish(@Observes StartupEvent unused, PrometheusMeterRegistry meters) {
    meters.getPrometheusRegistry().register(this);
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return at(System.currentTimeMillis());
  }

  List<MetricFamilySamples> at(long now) {
    List<KnownJob> all = activeJobs.jobs(now);
    List<KnownJob> jobs =
        all.size() <= mostJobs ? all : all.stream().sorted(WORTH).limit(mostJobs).toList();
    List<KnownJob> heard = jobs.stream().filter(job -> job.isFresh(now)).toList();
    var families = new ArrayList<MetricFamilySamples>();
    families.add(
        new GaugeMetricFamily(
            "pinwatch_jobs_over_limit",
            "Jobs that have no series, because there are too many",
            all.size() - jobs.size()));
    families.add(info(jobs));
    families.addAll(totals(jobs));
    families.addAll(rolling(heard));
    families.add(
        gauge(
            "last_sample_timestamp_seconds",
            "When the job was last sampled",
            jobs,
            job -> job.job().sampledAt() / 1000.0));
    families.add(findings(jobs));
    families.addAll(
        RegionSeries.of(heard.stream().filter(job -> !job.regions().isEmpty()).sorted(WORTH)));
    families.add(moves(jobs));
    families.addAll(
        ThreadSeries.of(
            heard.stream().sorted(OLDEST).toList(), activeJobs::snapshotsOf, threadBudget));
    families.removeIf(family -> family.samples.isEmpty());
    return families;
  }

  private static List<MetricFamilySamples> totals(List<KnownJob> jobs) {
    return List.of(
        counter("cpu_seconds", "CPU time", jobs, job -> job.whole().cpuSeconds()),
        counter("wait_seconds", "Time on run queues", jobs, job -> job.whole().waitSeconds()),
        counter("migrations", "Moves between PUs", jobs, job -> job.whole().migrations()),
        counter(
            "wasted_core_seconds", "Waste found by findings", jobs, KnownJob::wastedCoreSeconds));
  }

  private static List<MetricFamilySamples> rolling(List<KnownJob> jobs) {
    record Rolling(String name, String help, Function<Metrics, @Nullable Number> value) {}
    return Stream.of(
            new Rolling("load_balance_ratio", "Mean over most CPU time", Metrics::loadBalance),
            new Rolling("wait_ratio", "The workers' wait over demand", Metrics::waitRatio),
            new Rolling("pinned_ratio", "Workers bound within one core", Metrics::pinnedRatio),
            new Rolling("active_threads", "CPU time over wall time", Metrics::averageActiveThreads),
            new Rolling("serial_ratio", "Time outside OpenMP regions", Metrics::serialShare),
            new Rolling(
                "region_efficiency_ratio",
                "Work over the threads' time in OpenMP regions",
                Metrics::regionEfficiency),
            new Rolling("workers", "Threads that do a real part of the work", Metrics::workers))
        .map(
            series ->
                gauge(
                    series.name(), series.help(), jobs, job -> series.value().apply(job.recent())))
        .toList();
  }

  private static MetricFamilySamples info(List<KnownJob> jobs) {
    var family =
        new GaugeMetricFamily(
            "pinwatch_job_info",
            "Whose job it is",
            List.of("job_id", "run_id", "cluster", "user", "namespace", "program"));
    for (KnownJob known : jobs) {
      Job job = known.job();
      family.addMetric(
          Stream.of(
                  job.id(),
                  job.permanentId(),
                  job.cluster(),
                  job.user(),
                  job.namespace(),
                  known.program())
              .map(label -> Objects.requireNonNullElse(label, ""))
              .toList(),
          1);
    }
    return family;
  }

  private static MetricFamilySamples moves(List<KnownJob> jobs) {
    var family =
        new CounterMetricFamily(
            "pinwatch_job_traced_migrations_total",
            "Moves between PUs that the switch trace saw, by the widest boundary crossed",
            List.of("job_id", "run_id", "distance"));
    for (KnownJob job : jobs) {
      for (Distance distance : Distance.ALL) {
        Long count = job.whole().migrationsByDistance().get(distance.id());
        if (count != null) {
          family.addMetric(
              List.of(job.job().id(), job.job().permanentId(), distance.id()), count.doubleValue());
        }
      }
    }
    return family;
  }

  private static MetricFamilySamples findings(List<KnownJob> jobs) {
    var family =
        new GaugeMetricFamily(
            "pinwatch_finding_active",
            "1 while the finding is open",
            List.of("job_id", "run_id", "kind", "cause", "severity"));
    for (KnownJob job : jobs) {
      for (Finding open : job.open()) {
        family.addMetric(
            List.of(
                job.job().id(),
                job.job().permanentId(),
                open.kind().id(),
                open.cause().id(),
                open.severity().id()),
            1);
      }
    }
    return family;
  }

  private static MetricFamilySamples counter(
      String name, String help, List<KnownJob> jobs, Function<KnownJob, @Nullable Number> value) {
    var family = new CounterMetricFamily("pinwatch_job_" + name + "_total", help, JOB);
    forEachKnown(jobs, value, family::addMetric);
    return family;
  }

  private static MetricFamilySamples gauge(
      String name, String help, List<KnownJob> jobs, Function<KnownJob, @Nullable Number> value) {
    var family = new GaugeMetricFamily("pinwatch_job_" + name, help, JOB);
    forEachKnown(jobs, value, family::addMetric);
    return family;
  }

  private static void forEachKnown(
      List<KnownJob> jobs,
      Function<KnownJob, @Nullable Number> value,
      ObjDoubleConsumer<List<String>> sample) {
    for (KnownJob job : jobs) {
      Number known = value.apply(job);
      if (known != null) {
        sample.accept(List.of(job.job().id(), job.job().permanentId()), known.doubleValue());
      }
    }
  }
}
