package io.pinwatch.analysis.nodes;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.pinwatch.analysis.Streams;
import io.pinwatch.analysis.stages.KnownNode;
import io.prometheus.client.Collector;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Publishes the nodes on this replica's partitions. It costs nothing until a scrape comes. */
@Singleton
class NodeSeries extends Collector {
  private final Streams streams;
  private final Duration silence;
  private final int puBudget;

  NodeSeries(
      Streams streams,
      @ConfigProperty(name = "pinwatch.forget-node-after") Duration silence,
      @ConfigProperty(name = "pinwatch.max-pu-series") int puBudget) {
    this.streams = streams;
    this.silence = silence;
    this.puBudget = puBudget;
  }

  void publish(@Observes StartupEvent unused, PrometheusMeterRegistry meters) {
    meters.getPrometheusRegistry().register(this);
  }

  @Override
  public List<MetricFamilySamples> collect() {
    long now = System.currentTimeMillis();
    List<KnownNode> nodes = streams.analysis().nodesHeardSince(now - silence.toMillis());
    return NodeFamilies.of(nodes, now, puBudget);
  }
}
