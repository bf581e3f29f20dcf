package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's part on one machine.
 *
 * @param allocation the PUs that the job was given, as a list such as {@code 0-3,8}
 * @param pus every PU that the source knows, used or not
 */
@RecordBuilder
public record Node(
    String name,
    @Nullable String pod,
    @Nullable String allocation,
    Metrics metrics,
    @Nullable Metrics rolling,
    List<Pu> pus,
    List<ProcessRun> processes)
    implements NodeBuilder.With {

  /** Its size: a row for each thread, and one for each of a thread's PUs, or at least one. */
  public int rows() {
    return processes.stream()
        .flatMap(process -> process.threads().stream())
        .mapToInt(thread -> 1 + Math.max(1, thread.pus().size()))
        .sum();
  }

  public static Node unmeasured(String name, List<Pu> pus, List<ProcessRun> processes) {
    return new Node(name, null, null, Metrics.NONE, null, pus, processes);
  }
}
