package io.pinwatch.findings;

import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.ActivitySums;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A finding that is being written. Where it has a waste, {@link Losses} sets its severity. */
final class FindingDraft {
  private final Cause cause;
  private final Map<String, Double> evidence = new TreeMap<>();
  private @Nullable Severity severity;
  private @Nullable Double wasted;
  private @Nullable Double speedup;

  FindingDraft(Cause cause) {
    this.cause = cause;
  }

  /** The least that it has, whatever its waste. With no waste, the default is a warning. */
  FindingDraft severity(Severity severity) {
    this.severity = severity;
    return this;
  }

  /** An unknown value is left out. */
  FindingDraft evidence(String name, double value) {
    if (Double.isFinite(value)) {
      evidence.put(name, value);
    }
    return this;
  }

  /** The fix makes the job faster, and so gives back that part of its granted core-seconds. */
  FindingDraft gains(double speedup, double grantedCoreSeconds) {
    return frees(grantedCoreSeconds * (1 - 1 / Math.max(1, speedup))).speedup(Math.max(1, speedup));
  }

  FindingDraft gains(double speedup, ThreadGroups groups) {
    return gains(speedup, groups.grantedCores() * groups.activity().span());
  }

  FindingDraft gains(double speedup, ActivitySums job) {
    return gains(
        speedup, job.hasAllocatedCoreSeconds() ? job.getAllocatedCoreSeconds() : Double.NaN);
  }

  /** The fix does the same work on fewer cores. */
  FindingDraft frees(double coreSeconds) {
    wasted = MetricsCalculator.known(coreSeconds);
    return this;
  }

  FindingDraft speedup(double speedup) {
    this.speedup = MetricsCalculator.known(speedup);
    return this;
  }

  Optional<Finding> saying(String summary, String fix) {
    Severity least =
        Objects.requireNonNullElse(severity, wasted == null ? Severity.WARNING : Severity.INFO);
    return Optional.of(
        new Finding(
            cause, least, summary, fix, evidence, wasted, speedup, null, null, null, List.of()));
  }
}
