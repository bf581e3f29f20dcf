package io.pinwatch.deploy;

import static io.pinwatch.deploy.Json.objects;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills a dashboard's variables in and runs its queries, as Grafana would. */
record Dashboard(JsonObject json, PrometheusClient prometheus) {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");

  /**
   * The queries that return nothing, each with its panel's title.
   *
   * @param chosen values for variables; the others are All, or their first value
   */
  List<String> emptyQueries(Map<String, String> chosen) {
    Map<String, String> variables = variables(chosen);
    var empty = new ArrayList<String>();
    for (JsonObject panel : objects(json, "/panels")) {
      assertThat(objects(panel, "/targets")).isNotEmpty();
      for (JsonObject target : objects(panel, "/targets")) {
        String query = fill(target.getString("expr"), variables);
        List<JsonObject> series =
            Json.isSet(target, "/range") ? prometheus.lastMinute(query) : prometheus.now(query);
        if (series.isEmpty()) {
          empty.add(panel.getString("title") + ": " + target.getString("expr"));
        }
      }
    }
    return empty;
  }

  private Map<String, String> variables(Map<String, String> chosen) {
    var values = new HashMap<>(Map.of("__rate_interval", "20s", "__range", "900s"));
    for (JsonObject variable : objects(json, "/templating/list")) {
      Matcher query = LABEL_VALUES.matcher(variable.getString("query"));
      if (query.matches()) {
        String name = variable.getString("name");
        List<String> options = prometheus.labelValues(fill(query.group(1), values), query.group(2));
        if (Json.isSet(variable, "/includeAll")) {
          values.put(name, variable.getString("allValue"));
        } else {
          assertThat(options).as(name).isNotEmpty();
          values.put(name, chosen.getOrDefault(name, options.getFirst()));
          assertThat(options).contains(values.get(name));
        }
      }
    }
    return values;
  }

  private static String fill(String query, Map<String, String> variables) {
    return VARIABLE
        .matcher(query)
        .replaceAll(found -> Matcher.quoteReplacement(variables.get(found.group(1))));
  }
}
