package io.pinwatch.deploy;

import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Asks a Prometheus in a sandbox. A query that it refuses fails the test. */
record PrometheusClient(Sandbox sandbox, String url) {

  List<JsonObject> now(String query) {
    return Json.objects(ask("query", "query=" + query), "/data/result");
  }

  List<JsonObject> lastMinute(String query) {
    long end = Instant.now().getEpochSecond();
    return Json.objects(
        ask("query_range", "query=" + query, "start=" + (end - 60), "end=" + end, "step=5"),
        "/data/result");
  }

  List<Double> values(String query) {
    return now(query).stream().map(each -> Double.valueOf(Json.text(each, "/value/1"))).toList();
  }

  List<String> labelValues(String series, String label) {
    return Json.texts(ask("label/" + label + "/values", "match[]=" + series), "/data");
  }

  private JsonObject ask(String endpoint, String... parameters) {
    var options = new ArrayList<>(List.of("--get"));
    for (String parameter : parameters) {
      options.addAll(List.of("--data-urlencode", parameter));
    }
    return new JsonObject(sandbox.get(url + "/api/v1/" + endpoint, options.toArray(String[]::new)));
  }
}
