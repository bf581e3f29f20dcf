package io.pinwatch.findings;

import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A finding that is being written. */
public final class FindingDraft {
  private final Cause cause;
  private final Map<String, Double> evidence = new TreeMap<>();
  private Severity severity = Severity.WARNING;
  private @Nullable Double wasted;

  public FindingDraft(Cause cause) {
    this.cause = cause;
  }

  public FindingDraft severity(Severity severity) {
    this.severity = severity;
    return this;
  }

  public FindingDraft criticalIf(boolean critical) {
    return critical ? severity(Severity.CRITICAL) : this;
  }

  /** An unknown value is left out. */
  public FindingDraft evidence(String name, double value) {
    if (Double.isFinite(value)) {
      evidence.put(name, value);
    }
    return this;
  }

  public FindingDraft wasted(double coreSeconds) {
    wasted = MetricsCalculator.known(coreSeconds);
    return this;
  }

  public Optional<Finding> saying(String summary, String fix) {
    return Optional.of(
        new Finding(cause, severity, summary, fix, evidence, wasted, null, null, null));
  }
}
