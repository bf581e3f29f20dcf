package io.pinwatch.live.tables;

import io.pinwatch.frame.Frames;
import io.pinwatch.live.job.JobNodes;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.regions.RegionRows;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Node;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Placement;
import io.pinwatch.run.Run;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Coverage;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Puts a live job's status and its threads together as a {@link Run}. */
public final class RunAssembler {
  private static final double EXACT = 0.99;
  private static final double MOST_UNSPLIT = 0.25;
  private static final int NAMED_NODES = 5;
  // The kernel counts a process's CPU time in ticks, which the trace cannot match more closely.
  private static final double TICK_SLACK_SECONDS = 0.02;

  private RunAssembler() {}

  /**
   * The job with its threads.
   *
   * @param now epoch milliseconds, to tell which nodes are silent
   */
  public static Run of(JobTracker job, String id, List<JobOnNode> stored, long now) {
    return of(job.status(id), job.nodes(), stored, now);
  }

  public static Run of(JobStatus latest, JobNodes jobNodes, List<JobOnNode> stored, long now) {
    JobStatus status = JobStatuses.asOf(latest, now);
    List<JobOnNode> jobsOnNodes = stored.stream().filter(each -> jobNodes.has(each.key())).toList();
    Set<String> silent = jobNodes.silentNodes(Math.max(now, status.getSampledAt()));
    Fraction traced = status.getWhole().getTraced();
    boolean exact =
        traced.getPart() > 0 && traced.getPart() + TICK_SLACK_SECONDS >= EXACT * traced.getWhole();
    List<Node> nodes =
        jobsOnNodes.stream()
            .collect(
                Collectors.groupingBy(JobOnNode::boot, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(ofBoot -> NodeTableBuilder.of(JobOnNode.joined(ofBoot), silent))
            .sorted(Comparator.comparing(Node::name))
            .toList();
    Map<String, String> environment =
        jobsOnNodes.isEmpty() ? Map.of() : new TreeMap<>(jobsOnNodes.getFirst().environment());
    return new Run(
        status.getId(),
        JobStatuses.job(status),
        exact ? Placement.EXACT : Placement.SAMPLED,
        notes(status, jobNodes.summaries().toList(), nodes, silent, exact),
        new Configuration(JobStatuses.program(status), null, null, environment),
        JobStatuses.metrics(status),
        JobStatuses.rolling(status),
        nodes,
        RegionRows.of(status.getWhole().getRegions(), status.getWhole().getWall()),
        Finding.allOf(status.getFindingsList()),
        JobTimeline.of(jobsOnNodes, jobNodes));
  }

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

  private static List<String> notes(
      JobStatus status,
      List<NodeSummary> summaries,
      List<Node> nodes,
      Set<String> silent,
      boolean exact) {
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
    int listed =
        nodes.stream()
            .flatMap(node -> node.processes().stream())
            .mapToInt(process -> process.threads().size())
            .sum();
    if (listed < status.getWhole().getThreads()) {
      notes.add(
          (status.getWhole().getThreads() - listed)
              + " ended threads count in the totals, but are not listed.");
    }
    notes.addAll(RegionRows.notes(status.getWhole().getRegions()));
    return List.copyOf(notes);
  }
}
