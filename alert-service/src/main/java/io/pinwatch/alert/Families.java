package io.pinwatch.alert;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The samples of one scrape, grouped by name. A value that is not known adds none. */
final class Families {
  /** A series' name, with its help text and the names of its labels. */
  record Family(String name, Collector.Type type, String help, List<String> labels) {
    static Family gauge(String name, String help, String... labels) {
      return new Family("pinwatch_" + name, Collector.Type.GAUGE, help, List.of(labels));
    }

    static Family counter(String name, String help, String... labels) {
      return new Family(
          "pinwatch_" + name + "_total", Collector.Type.COUNTER, help, List.of(labels));
    }
  }

  private final Map<String, MetricFamilySamples> byName = new LinkedHashMap<>();

  void add(Family family, @Nullable Number value, String... labels) {
    if (value != null) {
      byName
          .computeIfAbsent(
              family.name(),
              name ->
                  new MetricFamilySamples(name, family.type(), family.help(), new ArrayList<>()))
          .samples
          .add(new Sample(family.name(), family.labels(), List.of(labels), value.doubleValue()));
    }
  }

  List<MetricFamilySamples> all() {
    return List.copyOf(byName.values());
  }
}
