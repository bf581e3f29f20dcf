package io.pinwatch.live;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.measure.Figures;
import io.pinwatch.regions.RegionRows;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Moment;
import io.pinwatch.run.Node;
import io.pinwatch.run.Placement;
import io.pinwatch.run.Run;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.Scheduler;
import io.pinwatch.wire.Sight;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts a live job's status and stints together as a {@link Run}. */
public final class Runs {
  private static final double EXACT = 0.99;
  // The kernel counts a process's CPU time in ticks, which the trace cannot match more closely.
  private static final double TICK_SLACK_SECONDS = 0.02;

  private Runs() {}

  static Run of(
      JobStatus status,
      List<NodeSummary> summaries,
      List<Stint> stints,
      List<Moment> timeline,
      Thresholds limits) {
    Fraction traced = status.getWhole().getTraced();
    boolean exact =
        traced.getPart() > 0 && traced.getPart() + TICK_SLACK_SECONDS >= EXACT * traced.getWhole();
    List<Node> nodes =
        stints.stream()
            .map(stint -> stint.toNode(limits))
            .sorted(Comparator.comparing(Node::name))
            .toList();
    Map<String, String> environment =
        stints.isEmpty() ? Map.of() : new TreeMap<>(stints.getFirst().environment());
    return new Run(
        status.getId(),
        jobOf(status),
        exact ? Placement.EXACT : Placement.SAMPLED,
        notes(status, summaries, nodes, exact),
        new Configuration(orNull(status.getProgram()), null, null, environment),
        Figures.of(status.getWhole()),
        status.hasWindow() ? Figures.of(status.getWindow()) : null,
        nodes,
        RegionRows.of(status.getWhole().getRegions(), status.getWhole().getWall()),
        status.getFindingsList().stream().map(Finding::of).toList(),
        timeline);
  }

  public static Job jobOf(JobStatus status) {
    JobIdentity identity = status.getJob();
    Scheduler scheduler = identity.getScheduler();
    return new Job(
        status.getId(),
        status.getEnded() ? Job.State.ENDED : Job.State.RUNNING,
        orNull(status.getCluster()),
        orNull(identity.getUser()),
        orNull(identity.getNamespace()),
        scheduler == Scheduler.SCHEDULER_NONE ? null : scheduler.name().toLowerCase(Locale.ROOT),
        status.getStartedAt(),
        status.getSampledAt());
  }

  private static List<String> notes(
      JobStatus status, List<NodeSummary> summaries, List<Node> nodes, boolean exact) {
    var notes = new LinkedHashSet<String>();
    if (!exact) {
      String reason =
          summaries.stream()
              .map(summary -> summary.getSight().getUntracedReason())
              .filter(text -> !text.isEmpty())
              .findFirst()
              .orElse("the switch trace missed part of the job's CPU time");
      notes.add("Time per PU is sampled: " + reason + ".");
    }
    for (NodeSummary summary : summaries) {
      Sight sight = summary.getSight();
      if (!sight.getBlindReason().isEmpty()) {
        notes.add("The view is incomplete: " + sight.getBlindReason() + ".");
      }
      if (sight.getOmittedThreads() > 0) {
        notes.add(
            "A node has more than "
                + Frames.MAX_THREADS
                + " threads; only the busiest are watched.");
      }
    }
    int listed =
        nodes.stream()
            .flatMap(node -> node.processes().stream())
            .mapToInt(process -> process.threads().size())
            .sum();
    if (summaries.stream().anyMatch(summary -> summary.getWhole().getThreads() > Ledger.MOST_ENDED)
        && listed < status.getWhole().getThreads()) {
      notes.add(
          (status.getWhole().getThreads() - listed)
              + " ended threads with little CPU time count in the totals, but are not listed.");
    }
    notes.addAll(RegionRows.notes(status.getWhole().getRegions()));
    return List.copyOf(notes);
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
