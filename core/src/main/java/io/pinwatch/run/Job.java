package io.pinwatch.run;

import org.jspecify.annotations.Nullable;

/**
 * Whose job a run is, and when it ran.
 *
 * @param startedAt epoch milliseconds
 * @param sampledAt epoch milliseconds of the newest sample
 * @param silentNodes on how many nodes it has not ended although no samples come; null for none
 */
public record Job(
    String id,
    State state,
    @Nullable String cluster,
    @Nullable String user,
    @Nullable String namespace,
    @Nullable String scheduler,
    long startedAt,
    long sampledAt,
    @Nullable Integer silentNodes) {

  public enum State implements Named {
    RUNNING,
    ENDED
  }
}
