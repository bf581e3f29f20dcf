package io.pinwatch.live.job;

import io.pinwatch.findings.Losses;
import io.pinwatch.findings.Rules;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Details;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.live.node.Timeline;
import io.pinwatch.measure.SumMerger;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.JobState;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.WindowSummary;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Follows one job through the summaries of its nodes. The job's clock is the furthest that any of
 * its nodes' own clocks has come, so lag, replay and wall clocks do not disturb its findings.
 */
public final class JobTracker {
  /** What a summary has changed. */
  public enum Change {
    NOTHING,
    /** One node of several; it can wait for the others, since a status costs as much as all do. */
    MINOR,
    MAJOR
  }

  // A node this far behind the job's clock is left out of the window.
  private static final double BEHIND_SECONDS = 15;
  // Many nodes' summaries are judged together, about once for each round of frames.
  private static final double ROUND_SECONDS = 0.9;

  // The first frame has no rates, and the next one only starts a finding.
  private static final double FIRST_VERDICT_SECONDS = 1;

  private final Thresholds limits;
  private final JobNodes jobNodes = new JobNodes();
  private final FindingLifecycle lifecycle;

  /**
   * What late frames have shown, for each node by itself, since each catches up at its own pace.
   */
  private final Map<String, FindingLifecycle> lateFindings = new TreeMap<>();

  /** For a page that does not load every node's own timeline. Late frames do not fill it in. */
  private final Timeline timeline = new Timeline();

  private double judgedAt = Double.NEGATIVE_INFINITY;

  public JobTracker(Thresholds limits) {
    this.limits = limits;
    this.lifecycle = new FindingLifecycle(limits);
  }

  /** Takes in a summary of any age. */
  public Change accept(NodeSummary summary) {
    boolean wasEnded = ended();
    JobNodes.Part part = jobNodes.accept(summary);
    if (part == null) {
      return Change.NOTHING;
    }
    if (summary.hasPast()) {
      lookBack(part);
    }
    if (ended() && !wasEnded) {
      finish();
    } else if (summary.hasNow()
        && part.time() > judgedAt + (jobNodes.running() > 1 ? ROUND_SECONDS : 0)) {
      judge(part.time());
    } else if (jobNodes.size() > 1 && ended() == wasEnded) {
      return Change.MINOR;
    }
    return Change.MAJOR;
  }

  public boolean ended() {
    return jobNodes.running() == 0;
  }

  public Set<String> jobOnNodeKeys() {
    return jobNodes.jobOnNodeKeys();
  }

  public List<String> nodeNames() {
    return jobNodes.nodeNames();
  }

  private void judge(double now) {
    judgedAt = now;
    List<NodeSummary> heard = heard();
    // A node that is not heard may be the one at work.
    boolean complete = heard.size() == jobNodes.running();
    ActivitySums window =
        advance(
            lifecycle,
            now,
            heard,
            NodeSummary::getNow,
            finding -> complete || finding.kind() != Kind.IDLE_ALLOCATION);
    if (jobNodes.size() > 1) {
      timeline.add(
          WindowSummary.newBuilder()
              .setAge(Math.round(now * 1000))
              .setWindow(window)
              .setRecent(window)
              .build());
    }
  }

  private void lookBack(JobNodes.Part part) {
    NodeSummary summary = part.summary();
    boolean alone = jobNodes.size() == 1 && summary.getWhole().getTraits().getDeclaredNodes() <= 1;
    FindingLifecycle past =
        lateFindings.computeIfAbsent(summary.getNode(), _ -> new FindingLifecycle(limits));
    advance(
        past,
        part.offset() + summary.getPast().getAge() / 1000.0,
        List.of(summary),
        NodeSummary::getPast,
        finding -> alone || !Rules.needsEveryNode(finding.cause()));
    if (past.isEmpty()) {
      lateFindings.remove(summary.getNode());
    }
  }

  /** Returns the sum of the nodes' windows. */
  private ActivitySums advance(
      FindingLifecycle target,
      double time,
      List<NodeSummary> nodes,
      Function<NodeSummary, WindowSummary> verdict,
      Predicate<Finding> knowable) {
    List<String> names = nodes.stream().map(NodeSummary::getNode).toList();
    List<ActivitySums> windows = nodes.stream().map(verdict).map(WindowSummary::getWindow).toList();
    ActivitySums window = SumMerger.ofWindows(windows);
    // A window cannot tell a late start.
    List<Finding> found =
        Rules.onJob(window, windows, names, List.of(), limits).stream()
            .filter(finding -> finding.cause() != Cause.LATE_START && knowable.test(finding))
            .toList();
    if (!found.isEmpty() || !target.isEmpty()) {
      List<ActivitySums> recents =
          nodes.stream().map(verdict).map(WindowSummary::getRecent).toList();
      ActivitySums recent = SumMerger.ofWindows(recents);
      target.advance(
          time - jobNodes.start(),
          found,
          Rules.onJob(recent, recents, names, List.of(), limits),
          recent.getWall());
    }
    return window;
  }

  private void finish() {
    ActivitySums whole = jobNodes.whole();
    lifecycle.closeAll(whole.getWall());
    if (whole.getWall() >= limits.idleSeconds() && findings().isEmpty()) {
      Rules.onJob(
              whole,
              jobNodes.summaries().map(NodeSummary::getWhole).toList(),
              jobNodes.summaries().map(NodeSummary::getNode).toList(),
              List.of(),
              limits)
          .stream()
          .filter(finding -> finding.cause() == Cause.LATE_START)
          .forEach(
              finding ->
                  lifecycle.addClosed(
                      finding
                          .withOpenedSeconds(whole.getWall())
                          .withClosedSeconds(whole.getWall())));
    }
  }

  private List<Finding> findings() {
    return lifecycle.isEmpty() && lateFindings.isEmpty()
        ? List.of()
        : lifecycle.findings(
            lateFindings.values().stream().flatMap(FindingLifecycle::asPast).toList());
  }

  private List<NodeSummary> heard() {
    return jobNodes.heardSince(judgedAt - BEHIND_SECONDS);
  }

  /** The job as it stands. It needs at least one summary. */
  public JobStatus status(String id) {
    NodeSummary busiest =
        jobNodes
            .summaries()
            .max(Comparator.comparingDouble(summary -> summary.getWhole().getCpu()))
            .orElseThrow();
    long sampledAt = jobNodes.sampledAt();
    var status =
        JobStatus.newBuilder()
            .setId(id)
            .setCluster(busiest.getCluster())
            .setJob(busiest.getJob())
            .setProgram(busiest.getProgram())
            .setEnded(ended())
            .setStartedAt(jobNodes.startedAt())
            .setSampledAt(sampledAt)
            .setRunningNodes(jobNodes.running())
            .setSilentNodes(jobNodes.silentNodes(sampledAt).size())
            .setWhole(jobNodes.whole());
    jobNodes
        .summaries()
        .filter(NodeSummary::hasDetails)
        .map(NodeSummary::getDetails)
        .reduce(Details::merge)
        .ifPresent(status::setDetails);
    if (Schedulers.isBatch(busiest.getJob().getScheduler())) {
      ActivitySums whole = status.getWhole();
      status.setGrantedCores(whole.getTraits().getGrantUnknown() ? 0 : jobNodes.grantedCores());
      whole.getStepsList().stream()
          .map(step -> step.getProgram().getLabel())
          .filter(label -> !label.isEmpty())
          .distinct()
          .forEach(status::addSteps);
    }
    List<NodeSummary> heard = heard();
    if (!heard.isEmpty()) {
      status.setWindow(
          SumMerger.ofWindows(
              heard.stream().map(summary -> summary.getNow().getWindow()).toList()));
    }
    List<Finding> findings = findings();
    if (findings.isEmpty()) {
      status.setTooShort(
          ended() && status.getWhole().getWall() < limits.openSeconds() + FIRST_VERDICT_SECONDS);
    } else {
      new Losses(status.getWhole(), limits)
          .countedOnce(findings)
          .forEach(finding -> status.addFindings(finding.toRecord()));
    }
    return status.build();
  }

  /** Of all nodes together, on the job's clock. Empty while it has had one stay on a node. */
  public Timeline timeline() {
    return timeline;
  }

  public JobNodes nodes() {
    return jobNodes;
  }

  public byte[] toBytes() {
    var state = JobState.newBuilder().setJudgedAt(judgedAt).setLifecycle(lifecycle.save());
    jobNodes.save(state);
    if (!timeline.isEmpty()) {
      state.setTimeline(timeline.save());
    }
    lateFindings.forEach((node, past) -> state.putLateFindings(node, past.save()));
    return StateCoding.toBytes(state.build());
  }

  public static JobTracker parse(byte[] bytes, Thresholds limits) {
    JobState state = StateCoding.parse(bytes, JobState.parser());
    var tracker = new JobTracker(limits);
    tracker.jobNodes.restore(state);
    if (state.hasTimeline()) {
      tracker.timeline.restore(state.getTimeline());
    }
    tracker.judgedAt = state.getJudgedAt();
    tracker.lifecycle.restore(state.getLifecycle());
    state
        .getLateFindingsMap()
        .forEach(
            (node, past) ->
                tracker
                    .lateFindings
                    .computeIfAbsent(node, _ -> new FindingLifecycle(limits))
                    .restore(past));
    return tracker;
  }
}
