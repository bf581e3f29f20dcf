package io.pinwatch.alert;

import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.service.Links;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A finding as Alertmanager's v2 API takes it.
 *
 * @param labels its identity
 */
record Alert(Map<String, String> labels, Job job, Finding finding) {
  static Alert of(Job job, Finding finding) {
    var labels = new TreeMap<String, String>();
    labels.put("alertname", "Pinwatch" + camelCase(finding.kind().id()));
    labels.put("job_id", job.id());
    labels.put("cause", finding.cause().id());
    labels.put("severity", finding.severity().id());
    labels.compute("cluster", (_, _) -> job.cluster());
    labels.compute("user", (_, _) -> job.user());
    labels.compute("namespace", (_, _) -> job.namespace());
    return new Alert(labels, job, finding);
  }

  private static String camelCase(String hyphenated) {
    return Stream.of(hyphenated.split("-"))
        .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
        .collect(Collectors.joining());
  }

  /** An end that is not after now resolves the alert. */
  JsonObject toJson(long now, long endsAt, @Nullable String publicUrl) {
    double opened = Objects.requireNonNullElse(finding.openedSeconds(), 0.0);
    // Alertmanager refuses an alert that ends before it starts.
    long startsAt = Math.min(now, job.startedAt() + Math.round(opened * 1000));
    var annotations = JsonObject.of("summary", finding.summary(), "fix", finding.fix());
    var json =
        JsonObject.of(
            "labels",
            labels,
            "annotations",
            annotations,
            "startsAt",
            Instant.ofEpochMilli(startsAt).toString(),
            "endsAt",
            Instant.ofEpochMilli(endsAt).toString());
    if (publicUrl != null) {
      String link = Links.toJob(publicUrl, job.id());
      annotations.put("link", link);
      annotations.put("runbook_url", Links.under(publicUrl, finding.kind().manualPath()));
      json.put("generatorURL", link);
    }
    return json;
  }
}
