package io.pinwatch.analysis.nodes;

import io.pinwatch.analysis.stages.KnownNode;
import io.pinwatch.run.Pu;
import io.pinwatch.wire.Coverage;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The series of nodes and their PUs. The budget for PUs goes first to nodes with findings, and a
 * node has all its PUs or none. Of a silent node only its last frame's time and drops are known.
 */
final class NodeFamilies {
  static final int MOST_NODES = 20_000;

  private static final long FRESH = Duration.ofSeconds(60).toMillis();
  private static final int LONGEST_REASON = 200;

  private final GaugeMetricFamily heard =
      gauge("node_last_sample_timestamp_seconds", "When the node's newest frame was sampled");
  private final GaugeMetricFamily blind =
      gauge("node_blind", "1 while its collector cannot see every job", "reason");
  private final GaugeMetricFamily untraced =
      gauge("node_untraced", "1 while switches are not traced on every PU", "reason");
  private final GaugeMetricFamily nameShared =
      gauge("node_name_shared", "1 while another machine reports under its name", "name");
  private final GaugeMetricFamily omitted =
      gauge("node_omitted_threads", "Threads beyond what a frame may hold");
  private final CounterMetricFamily dropped =
      new CounterMetricFamily(
          "pinwatch_node_dropped_frames_total",
          "Frames that its collector dropped",
          List.of("cluster", "node"));
  private final GaugeMetricFamily nodeBusy = gauge("node_busy_ratio", "The mean over its PUs");
  private final GaugeMetricFamily puBusy =
      gauge("pu_busy_ratio", "The part of the last seconds that it was busy", "pu", "core", "numa");
  private int budget;
  private int overBudget;

  private NodeFamilies(int budget) {
    this.budget = budget;
  }

  static List<MetricFamilySamples> of(List<KnownNode> nodes, long now, int puBudget) {
    var families = new NodeFamilies(puBudget);
    nodes.stream()
        .sorted(
            Comparator.<KnownNode, Boolean>comparing(node -> now - node.troubledAt() >= FRESH)
                .thenComparing(KnownNode::cluster)
                .thenComparing(KnownNode::name))
        .limit(MOST_NODES)
        .forEach(node -> families.add(node, now));
    return families.all(Math.max(0, nodes.size() - MOST_NODES));
  }

  private void add(KnownNode node, long now) {
    List<String> name = labelsOf(node);
    heard.addMetric(name, node.health().sampledAt() / 1000.0);
    Coverage coverage = node.health().newest().getCoverage();
    // Frames are dropped during a silence, and Prometheus sees no rise in a series that is new.
    dropped.addMetric(name, (double) coverage.getDroppedFrames());
    if (now - node.health().sampledAt() < FRESH) {
      addReason(blind, node, coverage.getBlindReason());
      addReason(untraced, node, coverage.getUntracedReason());
      if (!node.health().sharedName().isEmpty()) {
        nameShared.addMetric(labelsOf(node, node.health().sharedName()), 1);
      }
      omitted.addMetric(name, coverage.getOmittedThreads());
      node.health().occupancy().ifPresent(occupancy -> addPus(node, occupancy));
    }
  }

  private static void addReason(GaugeMetricFamily family, KnownNode node, String reason) {
    String cut = reason.substring(0, Math.min(LONGEST_REASON, reason.length()));
    family.addMetric(labelsOf(node, cut), reason.isEmpty() ? 0 : 1);
  }

  private void addPus(KnownNode node, ToDoubleFunction<Pu> occupancy) {
    List<Pu> pus = node.health().pus();
    double sum = 0;
    for (Pu pu : pus) {
      sum += occupancy.applyAsDouble(pu);
    }
    nodeBusy.addMetric(labelsOf(node), rounded(sum / pus.size()));
    if (pus.size() > budget) {
      overBudget += pus.size();
      return;
    }
    budget -= pus.size();
    for (Pu pu : pus) {
      puBusy.addMetric(
          labelsOf(
              node,
              Integer.toString(pu.pu()),
              Objects.toString(pu.core(), ""),
              Objects.toString(pu.numa(), "")),
          rounded(occupancy.applyAsDouble(pu)));
    }
  }

  private List<MetricFamilySamples> all(int overLimit) {
    return Stream.of(
            new GaugeMetricFamily(
                "pinwatch_nodes_over_limit",
                "Nodes that have no series, because there are too many",
                overLimit),
            new GaugeMetricFamily(
                "pinwatch_pu_series_over_budget", "Series of PUs that were left out", overBudget),
            heard,
            blind,
            untraced,
            nameShared,
            omitted,
            dropped,
            nodeBusy,
            puBusy)
        .filter(family -> !family.samples.isEmpty())
        .toList();
  }

  private static double rounded(double share) {
    return Math.round(share * 1000) / 1000.0;
  }

  private static List<String> labelsOf(KnownNode node, String... more) {
    return Stream.concat(Stream.of(node.cluster(), node.name()), Stream.of(more)).toList();
  }

  private static GaugeMetricFamily gauge(String name, String help, String... labels) {
    return new GaugeMetricFamily(
        "pinwatch_" + name,
        help,
        Stream.concat(Stream.of("cluster", "node"), Stream.of(labels)).toList());
  }
}
