package io.pinwatch.collector.jobs;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a process was started, as far as it concerns its job.
 *
 * @param environment the launcher and OpenMP variables alone; see {@link Variables}
 * @param batch null outside a batch job
 * @param loginShell a shell without a script, whose children are jobs of their own
 * @param slurmJob the job in the title of a slurmstepd; else empty
 * @param denied the environment could not be read for lack of permission
 */
public record Launch(
    int uid,
    String user,
    Map<String, String> environment,
    @Nullable BatchJob batch,
    boolean loginShell,
    String slurmJob,
    boolean denied) {
  public static final Launch UNKNOWN = new Launch(-1, "", Map.of(), null, false, "", false);

  /** What a forked child starts with. */
  public Launch inherited() {
    return new Launch(uid, user, environment, batch, false, "", denied);
  }
}
