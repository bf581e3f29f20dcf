package io.pinwatch.run;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a run was started. */
public record Configuration(
    @Nullable String runCommand,
    @Nullable String mpiCommand,
    @Nullable String runDirectory,
    Map<String, String> environment) {

  public static final Configuration UNKNOWN = new Configuration(null, null, null, Map.of());
}
