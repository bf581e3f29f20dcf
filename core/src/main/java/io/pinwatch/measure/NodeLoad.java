package io.pinwatch.measure;

import io.pinwatch.run.Neighbour;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Quota;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/**
 * What a job and its neighbours asked of a node's PUs, memory and quotas in a span of time.
 *
 * @param own the job's CPU seconds on a PU
 * @param busy everybody's CPU seconds on a PU
 * @param unseen CPU seconds of the job's threads that ended before they were sampled
 * @param quotas with their counts for the span
 * @param memoryBytes anonymous memory by NUMA node
 * @param neighbours finds the other jobs that used some PUs, the worst first
 */
public record NodeLoad(
    IntToDoubleFunction own,
    IntToDoubleFunction busy,
    double unseen,
    Collection<Quota> quotas,
    Map<Integer, Long> memoryBytes,
    Function<PuSet, List<Neighbour>> neighbours) {

  /** For a source that knows of nothing but the job's own time. */
  public static NodeLoad alone(IntToDoubleFunction own) {
    return new NodeLoad(own, own, 0, List.of(), Map.of(), _ -> List.of());
  }

  public double ownOn(PuSet pus) {
    return pus.stream().mapToDouble(own).sum();
  }

  public double busyOn(PuSet pus) {
    return pus.stream().mapToDouble(busy).sum();
  }
}
