package io.pinwatch.live;

import io.pinwatch.findings.Rules;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.measure.Sums;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Run;
import io.pinwatch.wire.JobState;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.Measures;
import io.pinwatch.wire.NodeSummary;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows one job through the summaries of its stints. The job's clock is the furthest that any of
 * its nodes' own clocks has come, so lag, replay and wall clocks do not disturb its findings.
 */
public final class JobTracker {
  // A node this far behind the job's clock is left out of the window.
  private static final double SILENT_SECONDS = 15;
  // Many nodes' summaries are judged together, about once for each round of frames.
  private static final double ROUND_SECONDS = 0.9;

  private record Part(NodeSummary summary, double offset) {
    double time() {
      return offset + summary.getAge() / 1000.0;
    }
  }

  private final Thresholds limits;
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final Episodes episodes;
  private final Timeline timeline = new Timeline();
  private long origin;
  private double judgedAt = Double.NEGATIVE_INFINITY;
  private int running;

  public JobTracker(Thresholds limits) {
    this.limits = limits;
    this.episodes = new Episodes(limits);
  }

  /** Takes in a summary of any age, and says whether there is a new status to publish. */
  public boolean accept(NodeSummary summary) {
    Part before = parts.get(summary.getStint());
    if (before != null && summary.getRevision() <= before.summary().getRevision()) {
      return false;
    }
    long start = summary.getSampledAt() - summary.getAge();
    origin = parts.isEmpty() ? start : origin;
    var part = new Part(summary, before == null ? (start - origin) / 1000.0 : before.offset());
    boolean wasRunning = before != null && !before.summary().getEnded();
    parts.put(summary.getStint(), part);
    running += (summary.getEnded() ? 0 : 1) - (wasRunning ? 1 : 0);
    if (ended()) {
      if (wasRunning) {
        finish();
      }
      return true;
    }
    if (summary.hasWindow() && part.time() > judgedAt + (running > 1 ? ROUND_SECONDS : 0)) {
      judge(part.time());
      return true;
    }
    return parts.size() == 1;
  }

  public boolean ended() {
    return running == 0;
  }

  public Set<String> stintKeys() {
    return Collections.unmodifiableSet(parts.keySet());
  }

  public List<String> nodeNames() {
    return summaries().map(NodeSummary::getNode).distinct().toList();
  }

  private void judge(double now) {
    judgedAt = now;
    List<NodeSummary> heard = heard();
    List<String> names = heard.stream().map(NodeSummary::getNode).toList();
    List<Measures> windows = heard.stream().map(NodeSummary::getWindow).toList();
    List<Measures> recents = heard.stream().map(NodeSummary::getRecent).toList();
    Measures window = Sums.ofWindows(windows);
    Measures recent = Sums.ofWindows(recents);
    // A window cannot tell a late start; and a node that is not heard may be the one at work.
    List<Finding> found =
        Rules.onJob(window, windows, names, List.of(), limits).stream()
            .filter(
                finding ->
                    finding.cause() != Cause.LATE_START
                        && (heard.size() == running || finding.kind() != Kind.IDLE_ALLOCATION))
            .toList();
    double age = now - start();
    episodes.advance(
        age,
        found,
        found.isEmpty() ? found : Rules.onJob(recent, recents, names, List.of(), limits),
        recent.getWall());
    // Once its last thread has ended, a job is only waiting to be declared over.
    if (recent.getThreads() > 0) {
      timeline.add(age, window);
    }
  }

  private void finish() {
    Measures whole = whole();
    episodes.closeAll(whole.getWall());
    if (whole.getWall() >= limits.idleSeconds() && episodes.findings().isEmpty()) {
      Rules.onJob(
              whole,
              summaries().map(NodeSummary::getWhole).toList(),
              summaries().map(NodeSummary::getNode).toList(),
              List.of(),
              limits)
          .stream()
          .filter(finding -> finding.cause() == Cause.LATE_START)
          .forEach(
              finding -> episodes.addClosed(finding.withTimes(whole.getWall(), whole.getWall())));
    }
  }

  /** The job as it stands. It needs at least one summary. */
  public JobStatus status(String id) {
    NodeSummary busiest =
        summaries()
            .max(Comparator.comparingDouble(summary -> summary.getWhole().getCpu()))
            .orElseThrow();
    var status =
        JobStatus.newBuilder()
            .setId(id)
            .setCluster(busiest.getCluster())
            .setJob(busiest.getJob())
            .setProgram(busiest.getProgram())
            .setEnded(ended())
            .setStartedAt(origin + Math.round(start() * 1000))
            .setSampledAt(summaries().mapToLong(NodeSummary::getSampledAt).max().orElseThrow())
            .setWhole(whole());
    List<NodeSummary> heard = heard();
    if (!heard.isEmpty()) {
      status.setWindow(Sums.ofWindows(heard.stream().map(NodeSummary::getWindow).toList()));
    }
    episodes.findings().forEach(finding -> status.addFindings(finding.toRecord()));
    return status.build();
  }

  public Run toRun(String id, List<Stint> stints) {
    return Runs.of(status(id), summaries().toList(), stints, timeline.moments(), limits);
  }

  private Measures whole() {
    double end =
        parts.values().stream()
            .mapToDouble(part -> part.offset() + part.summary().getWhole().getWall())
            .max()
            .orElseThrow();
    return Sums.of(summaries().map(NodeSummary::getWhole).toList()).toBuilder()
        .setNodes(nodeNames().size())
        .setWall(end - start())
        .build();
  }

  private double start() {
    return parts.values().stream().mapToDouble(Part::offset).min().orElseThrow();
  }

  private List<NodeSummary> heard() {
    return parts.values().stream()
        .filter(part -> part.summary().hasWindow() && part.time() >= judgedAt - SILENT_SECONDS)
        .map(Part::summary)
        .toList();
  }

  private Stream<NodeSummary> summaries() {
    return parts.values().stream().map(Part::summary);
  }

  public byte[] toBytes() {
    var state = JobState.newBuilder().setOrigin(origin).setJudgedAt(judgedAt);
    parts
        .values()
        .forEach(
            part ->
                state.addParts(
                    JobState.Part.newBuilder()
                        .setSummary(part.summary())
                        .setOffset(part.offset())));
    episodes.save(state);
    timeline.save(state);
    return Stored.toBytes(state.build());
  }

  public static JobTracker parse(byte[] bytes, Thresholds limits) {
    JobState state = Stored.parse(bytes, JobState.parser());
    var tracker = new JobTracker(limits);
    for (JobState.Part part : state.getPartsList()) {
      tracker.parts.put(
          part.getSummary().getStint(), new Part(part.getSummary(), part.getOffset()));
      tracker.running += part.getSummary().getEnded() ? 0 : 1;
    }
    tracker.origin = state.getOrigin();
    tracker.judgedAt = state.getJudgedAt();
    tracker.episodes.restore(state);
    tracker.timeline.restore(state);
    return tracker;
  }
}
