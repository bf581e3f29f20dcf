package io.pinwatch.alert;

import io.pinwatch.alert.Families.Family;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's counter series. Some are estimates, which can fall as samples come in. Prometheus would
 * take that for a restart from zero, so each keeps the highest value that it has had.
 */
final class JobCounters {
  private static final Family CPU = plain("cpu_seconds", "CPU time");
  private static final Family USEFUL = plain("useful_seconds", "CPU time that did useful work");
  private static final Family WAIT = plain("wait_seconds", "Time on run queues");
  private static final Family MIGRATIONS = plain("migrations", "Moves between PUs");
  private static final Family WASTED = plain("wasted_core_seconds", "What its fixes would save");
  private static final Family ALLOCATED =
      plain("allocated_core_seconds", "Granted cores times wall time");
  private static final Family BY_USE =
      Family.counter(
          "job_core_seconds", "Where the granted core time went", "job_id", "run_id", "use");
  private static final Family BY_DISTANCE =
      Family.counter(
          "job_traced_migrations",
          "Moves between PUs that the switch trace saw, by the widest boundary crossed",
          "job_id",
          "run_id",
          "distance");

  /** With the value of its third label, if it has one. */
  private record Series(Family family, @Nullable String label) {}

  private final Map<Series, Double> values = new LinkedHashMap<>();

  JobCounters(Metrics whole, double wasted, @Nullable JobCounters before) {
    if (before != null) {
      values.putAll(before.values);
    }
    raise(CPU, null, whole.cpuSeconds());
    raise(USEFUL, null, whole.usefulSeconds());
    raise(WAIT, null, whole.waitSeconds());
    raise(MIGRATIONS, null, whole.migrations());
    raise(WASTED, null, wasted);
    raise(ALLOCATED, null, whole.allocatedCoreSeconds());
    secondsByUse(whole).forEach((use, seconds) -> raise(BY_USE, use, seconds));
    whole.migrationsByDistance().forEach((distance, n) -> raise(BY_DISTANCE, distance, n));
  }

  private void raise(Family family, @Nullable String label, @Nullable Number value) {
    if (value != null && Double.isFinite(value.doubleValue())) {
      values.merge(new Series(family, label), value.doubleValue(), Math::max);
    }
  }

  void addTo(Families families, Job job) {
    values.forEach(
        (series, value) -> {
          if (series.label() == null) {
            families.add(series.family(), value, job.id(), job.permanentId());
          } else {
            families.add(series.family(), value, job.id(), job.permanentId(), series.label());
          }
        });
  }

  /** By the label {@code use}. Most jobs have two or three uses, and the others are left out. */
  static Map<String, Double> secondsByUse(Metrics metrics) {
    var parts = new LinkedHashMap<String, Double>();
    CoreTime time = CoreTime.of(metrics);
    if (time != null) {
      parts.put("useful", time.useful());
      parts.put("mpi", time.mpi());
      parts.put("spinning", time.spinning());
      parts.put("garbage-collection", time.garbageCollection());
      parts.put("unknown", time.unsplit());
      parts.put("queueing", time.queueing());
      parts.put("idle", time.idle());
      parts.values().removeIf(seconds -> seconds < 0.001);
    }
    return parts;
  }

  private static Family plain(String name, String help) {
    return Family.counter("job_" + name, help, "job_id", "run_id");
  }
}
