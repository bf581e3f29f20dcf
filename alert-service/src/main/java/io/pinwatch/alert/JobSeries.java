package io.pinwatch.alert;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.pinwatch.alert.Families.Family;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Region;
import io.pinwatch.service.FailureGuard;
import io.prometheus.client.Collector;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/**
 * The job series, made from the active jobs at each scrape. No meter is registered for a job, so
 * none can be left behind.
 */
@Singleton
class JobSeries extends Collector {
  static final int MOST_JOBS_WITH_REGIONS = 1000;

  private record Rolling(Family family, Function<Metrics, @Nullable Number> value) {
    Rolling(String name, String help, Function<Metrics, @Nullable Number> value) {
      this(Family.gauge("job_" + name, help, "job_id", "run_id"), value);
    }
  }

  private static final List<Rolling> ROLLING =
      List.of(
          new Rolling(
              "useful_load_balance_ratio",
              "Mean useful time divided by the largest useful time",
              Metrics::usefulLoadBalance),
          new Rolling(
              "communication_efficiency_ratio",
              "Largest useful time divided by wall time",
              Metrics::communicationEfficiency),
          new Rolling(
              "parallel_efficiency_ratio",
              "Mean useful time divided by wall time",
              Metrics::parallelEfficiency),
          new Rolling("load_balance_ratio", "Mean CPU time / the largest", Metrics::loadBalance),
          new Rolling("wait_ratio", "Wait / (wait + CPU time) of workers", Metrics::waitRatio),
          new Rolling("pinned_ratio", "Workers bound within one core", Metrics::pinnedRatio),
          new Rolling("active_threads", "CPU time over wall time", Metrics::averageActiveThreads),
          new Rolling("serial_ratio", "Time outside OpenMP regions", Metrics::serialShare),
          new Rolling(
              "region_efficiency_ratio",
              "Work over the threads' time in OpenMP regions",
              Metrics::regionEfficiency),
          new Rolling("workers", "Threads that do a real part of the work", Metrics::workers));

  private static final Family OVER_LIMIT =
      Family.gauge("jobs_over_limit", "Jobs that have no series, because there are too many");
  private static final Family INFO =
      Family.gauge(
          "job_info",
          "Whose job it is",
          "job_id",
          "run_id",
          "cluster",
          "user",
          "namespace",
          "program",
          "account");
  private static final Family SAMPLED =
      Family.gauge(
          "job_last_sample_timestamp_seconds", "When the job was last sampled", "job_id", "run_id");
  private static final Family CORES =
      Family.gauge("job_cores", "What the granted cores do now", "job_id", "run_id", "use");
  private static final Family FINDING =
      Family.gauge(
          "finding_active",
          "1 while the finding is open",
          "job_id",
          "run_id",
          "kind",
          "cause",
          "severity",
          "muted");

  private static final String[] REGION = {"job_id", "address", "level", "function"};
  private static final Family REGIONS_OVER_LIMIT =
      Family.gauge(
          "region_jobs_over_limit",
          "Jobs whose regions have no series, because there are too many");
  private static final Family REGION_OVERHEAD =
      Family.gauge("region_overhead_ratio", "Synchronisation over wall time", REGION);
  private static final Family REGION_SPEEDUP =
      Family.gauge(
          "region_global_speedup_ratio",
          "How much faster the job would run if the region were balanced",
          REGION);

  /** When there are too many jobs, those with open findings stay, and then the largest. */
  private static final Comparator<KnownJob> WORTH =
      Comparator.<KnownJob, Boolean>comparing(job -> job.open().isEmpty())
          .thenComparingDouble(job -> -job.cpuSeconds());

  /** An order that no sample changes, so that the same jobs keep their threads' series. */
  private static final Comparator<KnownJob> OLDEST =
      Comparator.<KnownJob>comparingLong(known -> known.job().startedAt())
          .thenComparing(known -> known.job().id());

  private final ActiveJobs activeJobs;
  private final FailureGuard guard;
  private final int mostJobs;
  private final int threadBudget;

  JobSeries(
      ActiveJobs activeJobs,
      MeterRegistry meters,
      @ConfigProperty(name = "pinwatch.max-jobs-in-metrics") int mostJobs,
      @ConfigProperty(name = "pinwatch.max-thread-series") int threadBudget) {
    this.activeJobs = activeJobs;
    this.guard = new FailureGuard("series", meters);
    this.mostJobs = mostJobs;
    this.threadBudget = threadBudget;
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
    var families = new Families();
    families.add(OVER_LIMIT, all.size() - jobs.size());
    jobs.forEach(job -> guard.run(job.job().id(), () -> addJob(families, job, now)));

    List<KnownJob> heard = jobs.stream().filter(job -> job.isFresh(now)).toList();
    List<KnownJob> withRegions =
        heard.stream().filter(job -> !job.regions().isEmpty()).sorted(WORTH).toList();
    if (!withRegions.isEmpty()) {
      families.add(REGIONS_OVER_LIMIT, Math.max(0, withRegions.size() - MOST_JOBS_WITH_REGIONS));
    }
    withRegions.stream()
        .limit(MOST_JOBS_WITH_REGIONS)
        .forEach(job -> guard.run(job.job().id(), () -> addRegions(families, job)));

    new ThreadSeries(families, guard, threadBudget)
        .add(heard.stream().sorted(OLDEST).toList(), activeJobs::snapshotsOf);
    return families.all();
  }

  private static void addJob(Families families, KnownJob known, long now) {
    Job job = known.job();
    String id = job.id();
    String run = job.permanentId();
    families.add(
        INFO,
        1,
        id,
        run,
        requireNonNullElse(job.cluster(), ""),
        requireNonNullElse(job.user(), ""),
        requireNonNullElse(job.namespace(), ""),
        known.program(),
        requireNonNullElse(job.account(), ""));
    families.add(SAMPLED, job.sampledAt() / 1000.0, id, run);
    known.counters().addTo(families, job);
    for (Finding open : known.open()) {
      String muted = known.muted().contains(open.cause()) ? "true" : "";
      families.add(
          FINDING, 1, id, run, open.kind().id(), open.cause().id(), open.severity().id(), muted);
    }
    if (known.isFresh(now)) {
      Metrics recent = known.recent();
      ROLLING.forEach(each -> families.add(each.family(), each.value().apply(recent), id, run));
      // An upload holds no cores now.
      Double wall = known.uploaded() ? null : recent.wallSeconds();
      if (wall != null) {
        JobCounters.secondsByUse(recent)
            .forEach((use, seconds) -> families.add(CORES, seconds / wall, id, run, use));
      }
    }
  }

  private static void addRegions(Families families, KnownJob job) {
    for (Region region : job.regions()) {
      String[] labels = {
        job.job().id(),
        String.valueOf(region.address()),
        String.valueOf(region.level()),
        region.function()
      };
      families.add(REGION_OVERHEAD, region.overhead(), labels);
      families.add(REGION_SPEEDUP, region.globalSpeedup(), labels);
    }
  }
}
