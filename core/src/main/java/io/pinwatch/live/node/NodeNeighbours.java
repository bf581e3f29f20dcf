package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntDoubleHashMap;
import com.carrotsearch.hppc.cursors.IntDoubleCursor;
import io.pinwatch.run.Neighbour;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.NeighbourRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Tells which of the jobs in a node's frame used some PUs. It does no work until a rule asks, and
 * serves one frame.
 */
public final class NodeNeighbours {
  private static final double LEAST_PUS = 0.05;

  private record Span(long from, long to) {}

  private record Use(JobOnNode job, IntDoubleHashMap byPu) {}

  private final List<JobOnNode> jobs;

  /** Most jobs of a node have the same window, so each span is summed once. */
  private final Map<Span, List<Use>> bySpan = new HashMap<>();

  public NodeNeighbours(List<JobOnNode> jobs) {
    this.jobs = jobs;
  }

  /** The jobs besides the one with this key, the worst first. */
  List<Neighbour> of(String key, Intervals window, PuSet pus) {
    return bySpan.computeIfAbsent(new Span(window.from(), window.to()), this::uses).stream()
        .filter(use -> !use.job().key().equals(key))
        .<Neighbour>mapMulti(
            (use, found) -> {
              double taken = sum(use.byPu(), pus::contains);
              if (taken >= LEAST_PUS) {
                found.accept(neighbour(use.job(), taken));
              }
            })
        .sorted(Neighbour.WORST_FIRST)
        .limit(Neighbour.MOST)
        .toList();
  }

  private List<Use> uses(Span span) {
    double micros = (span.to() - span.from()) * 1000.0;
    var uses = new ArrayList<Use>();
    for (JobOnNode job : jobs) {
      var byPu = new IntDoubleHashMap();
      job.intervals()
          .filter(interval -> interval.to > span.from() && interval.to <= span.to())
          .forEach(
              interval -> interval.forEachPuTime((_, pu, time) -> byPu.addTo(pu, time / micros)));
      if (sum(byPu, _ -> true) >= LEAST_PUS) {
        uses.add(new Use(job, byPu));
      }
    }
    return uses;
  }

  private static double sum(IntDoubleHashMap byPu, IntPredicate counts) {
    double sum = 0;
    for (IntDoubleCursor each : byPu) {
      sum += counts.test(each.key) ? each.value : 0;
    }
    return sum;
  }

  private static Neighbour neighbour(JobOnNode job, double pus) {
    JobIdentity identity = job.identity();
    return Neighbour.of(
        NeighbourRecord.newBuilder()
            .setJob(identity.getId())
            .setUser(identity.getUser())
            .setNamespace(identity.getNamespace())
            .setJobOnNode(job.key())
            .setPus(Math.round(100 * pus) / 100.0)
            .build());
  }
}
