package io.pinwatch.run;

import io.pinwatch.wire.FindingRecord;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Something that wastes the machine, with its cause and its fix.
 *
 * @param fix prose, in which each thing to type stands between backticks; it holds no user's text
 * @param evidence the numbers behind the summary, keyed in snake case
 * @param wastedCoreSeconds the granted core time that the fix would have given back
 * @param expectedSpeedup what the fix gains, for the span in which the finding held
 * @param busiestNode of ranks that are uneven across nodes, the node that the others wait for
 * @param openedSeconds after the run's start; unknown for a report
 * @param closedSeconds likewise; null while the finding is open
 * @param neighbours the jobs that take its PUs, the worst first. No text names them, since not
 *     every reader may see them.
 */
@RecordBuilder
public record Finding(
    Cause cause,
    Severity severity,
    String summary,
    String fix,
    Map<String, Double> evidence,
    @Nullable Double wastedCoreSeconds,
    @Nullable Double expectedSpeedup,
    @Nullable String busiestNode,
    @Nullable Double openedSeconds,
    @Nullable Double closedSeconds,
    List<Neighbour> neighbours)
    implements FindingBuilder.With {

  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::severity).thenComparingDouble(Finding::wasteOrZero).reversed();

  public double wasteOrZero() {
    return wastedCoreSeconds == null ? 0 : wastedCoreSeconds;
  }

  /** The worst of several findings with one cause, with the waste of all. */
  public static Optional<Finding> together(List<Finding> alike) {
    return alike.stream()
        .min(WORST_FIRST)
        .map(
            worst ->
                worst.wastedCoreSeconds == null
                    ? worst
                    : worst.withWastedCoreSeconds(
                        alike.stream().mapToDouble(Finding::wasteOrZero).sum()));
  }

  /** Also names the neighbours of another finding with its cause. */
  public Finding plusNeighbours(Finding other) {
    return other.neighbours.isEmpty()
        ? this
        : withNeighbours(Neighbour.merged(neighbours, other.neighbours));
  }

  /** Whether its fix makes the job faster. Another's only frees cores. */
  public boolean savesTime() {
    return savedShare() > 0;
  }

  /** The part of the time that its fix saves. */
  public double savedShare() {
    return expectedSpeedup == null ? 0 : Math.max(0, 1 - 1 / expectedSpeedup);
  }

  public Kind kind() {
    return cause.kind();
  }

  /** Passes over the causes and severities that only a later release knows. */
  public static List<Finding> allOf(List<FindingRecord> records) {
    return records.stream().filter(Finding::isKnown).map(Finding::of).toList();
  }

  public static boolean isKnown(FindingRecord record) {
    return Named.find(Cause.class, record.getCause()).isPresent()
        && Named.find(Severity.class, record.getSeverity()).isPresent();
  }

  public static Finding of(FindingRecord record) {
    return new Finding(
        Named.find(Cause.class, record.getCause()).orElseThrow(),
        Named.find(Severity.class, record.getSeverity()).orElseThrow(),
        record.getSummary(),
        record.getFix(),
        new TreeMap<>(record.getEvidenceMap()),
        record.hasWastedCoreSeconds() ? record.getWastedCoreSeconds() : null,
        record.hasExpectedSpeedup() ? record.getExpectedSpeedup() : null,
        record.getBusiestNode().isEmpty() ? null : record.getBusiestNode(),
        record.hasOpened() ? record.getOpened() : null,
        record.hasClosed() ? record.getClosed() : null,
        record.getNeighboursCount() == 0
            ? List.of()
            : record.getNeighboursList().stream().map(Neighbour::of).toList());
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
    if (expectedSpeedup != null) {
      record.setExpectedSpeedup(expectedSpeedup);
    }
    if (busiestNode != null) {
      record.setBusiestNode(busiestNode);
    }
    if (openedSeconds != null) {
      record.setOpened(openedSeconds);
    }
    if (closedSeconds != null) {
      record.setClosed(closedSeconds);
    }
    for (Neighbour neighbour : neighbours) {
      record.addNeighbours(neighbour.toRecord());
    }
    return record.build();
  }
}
