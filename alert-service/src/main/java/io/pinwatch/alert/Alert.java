package io.pinwatch.alert;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Kind;
import io.pinwatch.service.Urls;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A finding as Alertmanager's v2 API takes it. Times are epoch milliseconds.
 *
 * @param labels its identity in Alertmanager
 * @param openAt the latest time at which the finding is known to have been open
 */
record Alert(
    Map<String, String> labels, Kind kind, String summary, String fix, long startsAt, long openAt) {
  private static final String PREFIX = "Pinwatch";

  /** Selects them among the alerts that an Alertmanager holds. */
  static final String MATCHER = "alertname=~\"" + PREFIX + ".+\"";

  static Alert of(KnownJob known, Finding finding) {
    Job job = known.job();
    var labels = new TreeMap<String, String>();
    labels.put("alertname", nameOf(finding.kind()));
    labels.put("job_id", job.id());
    labels.put("cause", finding.cause().id());
    labels.put("severity", finding.severity().id());
    labels.compute("run_id", (_, _) -> job.runId());
    labels.compute("cluster", (_, _) -> job.cluster());
    labels.compute("user", (_, _) -> job.user());
    labels.compute("namespace", (_, _) -> job.namespace());
    labels.compute("account", (_, _) -> job.account());
    labels.compute("program", (_, _) -> known.program().isEmpty() ? null : known.program());
    double opened = Objects.requireNonNullElse(finding.openedSeconds(), 0.0);
    long startsAt = Math.min(job.sampledAt(), job.startedAt() + Math.round(opened * 1000));
    return new Alert(
        labels, finding.kind(), finding.summary(), finding.fix(), startsAt, job.sampledAt());
  }

  /** One that Alertmanager holds. Empty if it is not a finding's, such as a rule's. */
  static Optional<Alert> parse(JsonObject held) {
    var labels = new TreeMap<String, String>();
    held.getJsonObject("labels")
        .forEach(label -> labels.put(label.getKey(), "" + label.getValue()));
    JsonObject annotations = held.getJsonObject("annotations");
    return Stream.of(Cause.values())
        .filter(cause -> cause.id().equals(labels.get("cause")))
        .map(Cause::kind)
        .filter(kind -> nameOf(kind).equals(labels.get("alertname")))
        .findFirst()
        .map(
            kind ->
                new Alert(
                    labels,
                    kind,
                    annotations.getString("summary", ""),
                    annotations.getString("fix", ""),
                    Instant.parse(held.getString("startsAt")).toEpochMilli(),
                    Instant.parse(held.getString("updatedAt")).toEpochMilli()));
  }

  private static String nameOf(Kind kind) {
    return Stream.of(kind.id().split("-"))
        .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
        .collect(Collectors.joining("", PREFIX, ""));
  }

  /** The labels that cannot change while the finding is open at one severity. */
  Map<String, String> key() {
    var key = new TreeMap<>(labels);
    key.remove("program");
    key.remove("account");
    return key;
  }

  /** With other labels, Alertmanager would take it for a new alert and notify again. */
  Alert withLabelsOf(Alert first) {
    return new Alert(first.labels, kind, summary, fix, startsAt, openAt);
  }

  String jobId() {
    return labels.getOrDefault("job_id", "");
  }

  /**
   * Whether a status without the finding shows that it has closed. A repeated status may be from
   * before it opened.
   */
  boolean isOutdatedBy(Job job) {
    return Objects.equals(job.cluster(), labels.get("cluster"))
        && job.sampledAt() >= (job.isRunning() ? openAt : startsAt);
  }

  /** An end that is not after now resolves the alert. */
  JsonObject toJson(long now, long endsAt, @Nullable String publicUrl) {
    var annotations = JsonObject.of("summary", summary, "fix", fix);
    var json =
        JsonObject.of(
            "labels",
            labels,
            "annotations",
            annotations,
            // Alertmanager refuses the whole request if an alert's start is after its end or
            // absurd.
            "startsAt",
            Instant.ofEpochMilli(Math.clamp(startsAt, 0, now)).toString(),
            "endsAt",
            Instant.ofEpochMilli(endsAt).toString());
    if (publicUrl != null) {
      String link = Urls.toJob(publicUrl, labels.getOrDefault("run_id", jobId()));
      annotations.put("link", link);
      annotations.put("runbook_url", Urls.under(publicUrl, kind.manualPath()));
      json.put("generatorURL", link);
    }
    return json;
  }
}
