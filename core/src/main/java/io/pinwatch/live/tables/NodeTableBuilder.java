package io.pinwatch.live.tables;

import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.live.node.ThreadTotals;
import io.pinwatch.live.node.UsageEvaluator;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Counters;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lays out a job's threads on one node as the {@link Node} of a run. */
final class NodeTableBuilder {
  private final ThreadTotals totals;
  private final ThreadGroups whole;
  private final @Nullable ThreadGroups rolling;
  private final Map<Integer, Integer> ompThreads;
  private final List<SortedMap<Integer, Double>> threadPus = new ArrayList<>();
  private final IntDoubleHashMap nodePus = new IntDoubleHashMap();

  static Node of(UsageEvaluator usage, Set<String> silentNodes) {
    var builder = new NodeTableBuilder(usage, !silentNodes.contains(usage.node()));
    return builder.toNode(
        usage.node(), usage.pod(), MetricsCalculator.of(usage.measure(builder.whole)));
  }

  private NodeTableBuilder(UsageEvaluator usage, boolean withRolling) {
    this.ompThreads = usage.ompThreads();
    this.totals = usage.totals();
    this.whole = usage.whole();
    this.rolling = withRolling ? usage.rolling() : null;
    for (int row = 0; row < whole.usage().size; row++) {
      threadPus.add(new TreeMap<>());
    }
    totals.forEachPuTime(
        (row, pu, micros) -> {
          double millis = micros / 1000.0;
          threadPus.get(row).merge(pu, millis, Double::sum);
          nodePus.addTo(pu, millis);
        });
    totals.placed().forEachUnlisted((_, pu, micros) -> nodePus.addTo(pu, micros / 1000.0));
  }

  private Node toNode(String name, String pod, Metrics metrics) {
    Map<Integer, ThreadGroups> rollingByProcess = rolling == null ? Map.of() : rolling.byProcess();
    var processes = new ArrayList<ProcessRun>();
    whole
        .byProcess()
        .forEach((index, groups) -> processes.add(process(groups, rollingByProcess.get(index))));
    Allocation allocation = whole.activity().allocation();
    return new Node(
        name,
        pod.isEmpty() ? null : pod,
        allocation.pus().toString(),
        metrics,
        rolling == null ? null : MetricsCalculator.of(new SumCalculator(rolling).ofNode().build()),
        pus(allocation.topology()),
        processes);
  }

  /** The online PUs, and those that the job used before they went offline. */
  private List<Pu> pus(Topology topology) {
    double total = Arrays.stream(nodePus.values().toArray()).sum();
    return topology.online().or(PuSet.of(nodePus.keys().toArray())).stream()
        .mapToObj(
            number -> {
              Pu pu =
                  Objects.requireNonNullElse(
                      topology.find(number), new Pu(number, null, null, null, null, null));
              return new Pu(
                  number,
                  pu.core(),
                  pu.l3(),
                  pu.numa(),
                  pu.socket(),
                  MetricsCalculator.known(nodePus.get(number) / total));
            })
        .toList();
  }

  private ProcessRun process(ThreadGroups groups, @Nullable ThreadGroups rollingGroups) {
    ProcessInfo process = groups.activity().processOf(groups.threads()[0]);
    var calculator = new SumCalculator(groups);
    return new ProcessRun(
        process.pid(),
        process.rank(),
        process.name(),
        MetricsCalculator.of(calculator.ofProcess()),
        rollingGroups == null
            ? null
            : MetricsCalculator.of(new SumCalculator(rollingGroups).ofProcess()),
        Arrays.stream(groups.threads()).mapToObj(row -> thread(row, calculator)).toList());
  }

  private ThreadRun thread(int row, SumCalculator process) {
    ThreadUsage usage = whole.usage();
    PuSet mask = usage.mask[row];

    return new ThreadRun(
        usage.tid[row],
        totals.name(row),
        ompThreads.get(usage.tid[row]),
        Counters.of(counter -> usage.of(counter)[row]),
        null,
        usage.life[row],
        MetricsCalculator.known(Math.min(1, usage.cpu[row] / usage.life[row])),
        toMillisecond(usage.start[row] - process.processStart(row)),
        toMillisecond(process.processEnd(row) - usage.start[row] - usage.life[row]),
        MetricsCalculator.known(usage.samePu[row]),
        mask == null ? null : mask.toString(),
        shares(row));
  }

  private List<PuShare> shares(int row) {
    double unlisted = totals.placed().unlistedOfThread(row) / 1000.0;
    double placed =
        threadPus.get(row).values().stream().mapToDouble(Double::doubleValue).sum() + unlisted;
    var shares = new ArrayList<PuShare>();
    threadPus
        .get(row)
        .forEach(
            (pu, millis) ->
                shares.add(
                    new PuShare(pu, unlisted > 0 ? floor(millis / placed) : millis / placed)));
    return shares;
  }

  /** A mere lower bound needs few digits, and such shares are most of a large job's JSON. */
  private static double floor(double share) {
    return Math.floor(share * 1e5) / 1e5;
  }

  private static double toMillisecond(double seconds) {
    return Math.round(seconds * 1000) / 1000.0;
  }
}
