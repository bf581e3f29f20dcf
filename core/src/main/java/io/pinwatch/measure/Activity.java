package io.pinwatch.measure;

import io.pinwatch.wire.Traits;
import java.util.List;

/**
 * What a job did on one node in a span of time: the input of every measure and rule, whether it
 * comes from frames or from a report.
 *
 * @param span seconds; NaN if unknown
 * @param timed false when the source gives shares in place of seconds
 */
public record Activity(
    Traits traits,
    Place place,
    double span,
    boolean timed,
    List<Member> processes,
    Usage threads,
    Load load) {

  public Member processOf(int thread) {
    return processes.get(threads.process[thread]);
  }
}
