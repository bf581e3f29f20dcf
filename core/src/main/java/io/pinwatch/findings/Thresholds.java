package io.pinwatch.findings;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings of the rules. docs/findings.md lists each with its variable. */
public record Thresholds(
    double windowSeconds,
    double openSeconds,
    double closeSeconds,
    double idleSeconds,
    double waitWarning,
    double waitCritical,
    double criticalLoss,
    double throttledPeriods,
    double coreChanges,
    double loadBalance,
    double regionSpeedup,
    double coreLoad,
    double activity,
    double remoteMemory) {

  public static final Thresholds DEFAULTS = from(_ -> null);

  /**
   * Reads the settings from environment variables.
   *
   * @throws IllegalArgumentException naming the variable and its valid range
   */
  public static Thresholds from(Function<String, @Nullable String> environment) {
    return new Thresholds(
        setting(environment, "WINDOW_SECONDS", 10, 2, 300),
        setting(environment, "OPEN_SECONDS", 3, 1, 3600),
        setting(environment, "CLOSE_SECONDS", 5, 1, 3600),
        setting(environment, "IDLE_SECONDS", 60, 1, 86_400),
        setting(environment, "WAIT_WARNING", 0.2, 0.01, 1),
        setting(environment, "WAIT_CRITICAL", 0.4, 0.01, 1),
        setting(environment, "CRITICAL_LOSS", 0.4, 0.01, 1),
        setting(environment, "THROTTLED_PERIODS", 0.2, 0.01, 1),
        setting(environment, "CORE_CHANGES", 5, 0.1, 100_000),
        setting(environment, "LOAD_BALANCE", 0.8, 0, 1),
        setting(environment, "REGION_SPEEDUP", 1.05, 1, 100),
        setting(environment, "CORE_LOAD", 1.5, 1, 8),
        setting(environment, "ACTIVITY", 0.5, 0, 1),
        setting(environment, "REMOTE_MEMORY", 0.4, 0.01, 1));
  }

  private static double setting(
      Function<String, @Nullable String> environment,
      String name,
      double fallback,
      double min,
      double max) {
    String variable = "PINWATCH_".concat(name);
    String text = environment.apply(variable);
    if (text == null || text.isBlank()) {
      return fallback;
    }
    double value = text.strip().matches("\\d*\\.?\\d+") ? Double.parseDouble(text) : -1;
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          variable + " must be a number from " + min + " to " + max + ", not '" + text + "'");
    }
    return value;
  }
}
