package io.pinwatch.run;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whose job a run is, and when it ran.
 *
 * @param id what the run is called now; a later run of the same job may take it over
 * @param runId names this run for good; null where no server gave it one
 * @param name the scheduler's name for the job, or an upload's name for the run
 * @param grantedCores what a batch scheduler granted, on the nodes where the job has run
 * @param steps a batch job's largest launches, such as "solver, step 0"
 * @param workload the Kubernetes object that owns its pods
 * @param file the name of the file that it was uploaded in
 * @param startedAt epoch milliseconds
 * @param sampledAt epoch milliseconds of the newest sample
 * @param silentNodes on how many nodes it has not ended although no samples come; null for none
 */
public record Job(
    String id,
    @Nullable String runId,
    State state,
    @Nullable String cluster,
    @Nullable String user,
    @Nullable String namespace,
    @Nullable String scheduler,
    @Nullable String name,
    @Nullable String account,
    @Nullable String partition,
    @Nullable String arrayId,
    @Nullable String arrayIndex,
    @Nullable Integer grantedCores,
    List<String> steps,
    @Nullable String workload,
    @Nullable String file,
    long startedAt,
    long sampledAt,
    @Nullable Integer silentNodes) {

  public enum State implements Named {
    RUNNING,
    ENDED,
    /** Its nodes stopped reporting before they saw it end. */
    LOST
  }

  /** The id to put in a link. */
  public String permanentId() {
    return Objects.requireNonNullElse(runId, id);
  }

  public boolean isRunning() {
    return state == State.RUNNING;
  }

  /** An array's element as Slurm prints it, such as {@code 4711_3}. */
  public @Nullable String arrayElement() {
    return arrayId == null || arrayIndex == null ? null : arrayId + "_" + arrayIndex;
  }
}
