package io.pinwatch.live;

import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Figures;
import io.pinwatch.measure.Measurer;
import io.pinwatch.measure.Member;
import io.pinwatch.measure.Place;
import io.pinwatch.measure.Usage;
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
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lays a stint's threads out as the {@link Node} of a run. */
final class NodeTables {
  private final Ledger ledger;
  private final Crew whole;
  private final @Nullable Crew rolling;
  private final Map<Integer, Integer> ompThreads;
  private final List<SortedMap<Integer, Double>> threadPus = new ArrayList<>();
  private final IntDoubleHashMap nodePus = new IntDoubleHashMap();

  NodeTables(Ledger ledger, Crew whole, @Nullable Crew rolling, Map<Integer, Integer> ompThreads) {
    this.ompThreads = ompThreads;
    this.ledger = ledger;
    this.whole = whole;
    this.rolling = rolling;
    for (int row = 0; row < ledger.table().size(); row++) {
      threadPus.add(new TreeMap<>());
    }
    ledger.forEachPuTime(
        (row, pu, micros) -> {
          double millis = micros / 1000.0;
          threadPus.get(row).merge(pu, millis, Double::sum);
          nodePus.addTo(pu, millis);
        });
  }

  Node toNode(String name, String pod, Metrics metrics) {
    Map<Integer, Crew> rollingCrews = rolling == null ? Map.of() : rolling.byProcess();
    var processes = new ArrayList<ProcessRun>();
    whole
        .byProcess()
        .forEach((index, crew) -> processes.add(process(crew, rollingCrews.get(index))));
    Place place = whole.activity().place();
    return new Node(
        name,
        pod.isEmpty() ? null : pod,
        place.allocation().toString(),
        metrics,
        rolling == null ? null : Figures.of(new Measurer(rolling).ofNode().build()),
        pus(place.topology()),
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
                  Figures.known(nodePus.get(number) / total));
            })
        .toList();
  }

  private ProcessRun process(Crew crew, @Nullable Crew rollingCrew) {
    Member member = crew.activity().processOf(crew.threads()[0]);
    var measurer = new Measurer(crew);
    return new ProcessRun(
        member.pid(),
        member.rank(),
        member.name(),
        Figures.of(measurer.ofProcess()),
        rollingCrew == null ? null : Figures.of(new Measurer(rollingCrew).ofProcess()),
        Arrays.stream(crew.threads()).mapToObj(row -> thread(row, measurer)).toList());
  }

  private ThreadRun thread(int row, Measurer process) {
    Usage usage = whole.usage();
    PuSet mask = usage.mask[row];
    double placed = threadPus.get(row).values().stream().mapToDouble(Double::doubleValue).sum();
    var shares = new ArrayList<PuShare>();
    threadPus.get(row).forEach((pu, millis) -> shares.add(new PuShare(pu, millis / placed)));
    return new ThreadRun(
        usage.tid[row],
        ledger.name(row),
        ompThreads.get(usage.tid[row]),
        usage.cpu[row],
        null,
        usage.life[row],
        Figures.known(Math.min(1, usage.cpu[row] / usage.life[row])),
        toMillisecond(usage.start[row] - process.processStart(row)),
        toMillisecond(process.processEnd(row) - usage.start[row] - usage.life[row]),
        usage.samePu[row],
        Figures.known(usage.wait[row]),
        Double.isNaN(usage.migrations[row]) ? null : Math.round(usage.migrations[row]),
        null,
        null,
        mask == null ? null : mask.toString(),
        shares);
  }

  private static double toMillisecond(double seconds) {
    return Math.round(seconds * 1000) / 1000.0;
  }
}
