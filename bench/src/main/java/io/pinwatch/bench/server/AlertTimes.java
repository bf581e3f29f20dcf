package io.pinwatch.bench.server;

import io.pinwatch.system.Alertmanager;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Notes when each job's first alert of oversubscription reached the Alertmanager. */
final class AlertTimes {
  private static final String ALERTS =
      "/api/v2/alerts?filter=alertname%3D%22PinwatchOversubscription%22";

  private final Alertmanager alertmanager;
  private final Map<String, Long> arrivals = new HashMap<>();

  AlertTimes(Alertmanager alertmanager) {
    this.alertmanager = alertmanager;
  }

  /** To be called often: the Alertmanager keeps only an alert's latest arrival. */
  void look() {
    var alerts = new JsonArray(alertmanager.site().get(ALERTS).body());
    for (int at = 0; at < alerts.size(); at++) {
      JsonObject alert = alerts.getJsonObject(at);
      arrivals.merge(
          alert.getJsonObject("labels").getString("job_id"),
          Instant.parse(alert.getString("updatedAt")).toEpochMilli(),
          Math::min);
    }
  }

  /** Epoch milliseconds. */
  Optional<Long> arrival(String jobId) {
    return Optional.ofNullable(arrivals.get(jobId));
  }
}
