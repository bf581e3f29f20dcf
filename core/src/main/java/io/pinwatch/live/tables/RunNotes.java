package io.pinwatch.live.tables;

import io.pinwatch.frame.Frames;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.regions.RegionRows;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Run;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Coverage;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the reader of a live run should know about its data. */
final class RunNotes {
  private static final double MOST_UNSPLIT = 0.25;
  private static final int NAMED_NODES = 5;

  /** What the nodes that were loaded have shown. */
  record Gaps(int unlistedThreads, boolean coarsePuTimes, boolean expiredNodes) {}

  private RunNotes() {}

  /** Threads that spin look busy, so a parallel job with no samples is not called healthy. */
  private static Optional<String> usefulTimeNote(JobStatus status, List<NodeSummary> summaries) {
    ActivitySums whole = status.getWhole();
    CoreTime time = CoreTime.of(JobStatuses.metrics(status));
    if (time == null
        || time.unsplit() <= MOST_UNSPLIT * (time.granted() - time.idle() - time.queueing())) {
      return Optional.empty();
    }
    boolean parallel =
        MetricsCalculator.mainPeers(whole).getCpu().getCount() > 1 && !whole.hasRegions();
    String start =
        parallel && status.getFindingsCount() == 0
            ? Run.NO_VERDICT + "useful time is unknown, and so is the balance"
            : "Useful time is unknown" + (parallel ? ", and so is the balance" : "");
    return summaries.stream()
        .map(NodeSummary::getUnsampledReason)
        .filter(reason -> !reason.isEmpty())
        .findFirst()
        .map(reason -> start + ": " + reason + ".");
  }

  static List<String> of(
      JobStatus status, List<NodeSummary> summaries, Gaps gaps, Set<String> silent, boolean exact) {
    var notes = new LinkedHashSet<String>();
    if (status.getTooShort()) {
      notes.add(
          Run.NO_VERDICT
              + "the run took "
              + Phrases.number(status.getWhole().getWall())
              + " s, which is too short to judge.");
    }
    usefulTimeNote(status, summaries).ifPresent(notes::add);
    if (!silent.isEmpty()) {
      notes.add(
          (status.getLost() ? "The job counts as lost. " : "")
              + "No samples have come for over a minute from "
              + silent.stream().limit(NAMED_NODES).collect(Collectors.joining(", "))
              + (silent.size() > NAMED_NODES
                  ? " and " + (silent.size() - NAMED_NODES) + " more"
                  : "")
              + ". What the job does there is unknown.");
    }
    if (status.getWindow().getTraits().getSuspended()) {
      notes.add("The job is suspended: its processes are stopped or frozen.");
    }
    if (!exact) {
      String reason =
          summaries.stream()
              .map(summary -> summary.getCoverage().getUntracedReason())
              .filter(text -> !text.isEmpty())
              .findFirst()
              .orElse("the switch trace missed part of the job's CPU time");
      notes.add("Time per PU is sampled: " + reason + ".");
    }
    for (NodeSummary summary : summaries) {
      Coverage coverage = summary.getCoverage();
      if (!coverage.getBlindReason().isEmpty()) {
        notes.add("The view is incomplete: " + coverage.getBlindReason() + ".");
      }
      if (coverage.getOmittedThreads() > 0) {
        notes.add(
            "A node has more than "
                + Frames.MAX_THREADS
                + " threads; only the busiest are watched.");
      }
    }
    if (gaps.unlistedThreads() > 0) {
      notes.add(gaps.unlistedThreads() + " ended threads count in the totals, but are not listed.");
    }
    if (gaps.coarsePuTimes()) {
      notes.add(
          "Time per PU is coarser: a thread that wanders over many PUs lists only some of them,"
              + " and its shares add up to less than 100%. Each PU's share of its node is complete.");
    }
    if (gaps.expiredNodes()) {
      notes.add("Some nodes count in the totals, but their threads are no longer kept.");
    }
    notes.addAll(RegionRows.notes(status.getWhole().getRegions()));
    return List.copyOf(notes);
  }
}
