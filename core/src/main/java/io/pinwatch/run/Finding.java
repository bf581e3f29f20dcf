package io.pinwatch.run;

import io.pinwatch.wire.FindingRecord;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Something that wastes the machine, with its cause and its fix.
 *
 * @param fix prose, in which each thing to type stands between backticks; it holds no user's text
 * @param evidence the numbers behind the summary, keyed in snake case
 * @param openedSeconds after the run's start; unknown for a report
 * @param closedSeconds likewise; null while the finding is open
 */
public record Finding(
    Cause cause,
    Severity severity,
    String summary,
    String fix,
    Map<String, Double> evidence,
    @Nullable Double wastedCoreSeconds,
    @Nullable Double openedSeconds,
    @Nullable Double closedSeconds) {

  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::severity).thenComparingDouble(Finding::wasteOrZero).reversed();

  public double wasteOrZero() {
    return wastedCoreSeconds == null ? 0 : wastedCoreSeconds;
  }

  public Finding withSeverity(Severity severity) {
    return new Finding(
        cause, severity, summary, fix, evidence, wastedCoreSeconds, openedSeconds, closedSeconds);
  }

  public Finding withSummary(String summary) {
    return new Finding(
        cause, severity, summary, fix, evidence, wastedCoreSeconds, openedSeconds, closedSeconds);
  }

  public Finding withWaste(double wastedCoreSeconds) {
    return new Finding(
        cause, severity, summary, fix, evidence, wastedCoreSeconds, openedSeconds, closedSeconds);
  }

  public Finding withTimes(@Nullable Double openedSeconds, @Nullable Double closedSeconds) {
    return new Finding(
        cause, severity, summary, fix, evidence, wastedCoreSeconds, openedSeconds, closedSeconds);
  }

  public Kind kind() {
    return cause.kind();
  }

  public static Finding of(FindingRecord record) {
    return new Finding(
        Named.byId(Cause.class, record.getCause()),
        Named.byId(Severity.class, record.getSeverity()),
        record.getSummary(),
        record.getFix(),
        new TreeMap<>(record.getEvidenceMap()),
        record.hasWastedCoreSeconds() ? record.getWastedCoreSeconds() : null,
        record.hasOpened() ? record.getOpened() : null,
        record.hasClosed() ? record.getClosed() : null);
  }

  public FindingRecord toRecord() {
    var record =
        FindingRecord.newBuilder()
            .setCause(cause.id())
            .setSeverity(severity.id())
            .setSummary(summary)
            .setFix(fix)
            .putAllEvidence(evidence);
    if (wastedCoreSeconds != null) {
      record.setWastedCoreSeconds(wastedCoreSeconds);
    }
    if (openedSeconds != null) {
      record.setOpened(openedSeconds);
    }
    if (closedSeconds != null) {
      record.setClosed(closedSeconds);
    }
    return record.build();
  }
}
