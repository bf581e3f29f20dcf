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
import io.pinwatch.wire.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Follows one job through the summaries of its stints. The job's clock is the furthest that any of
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

  private final Thresholds limits;
  private final Presence presence = new Presence();
  private final Episodes episodes;

  /**
   * What late frames have shown, for each node by itself, since each catches up at its own pace.
   */
  private final Map<String, Episodes> hindsight = new TreeMap<>();

  private double judgedAt = Double.NEGATIVE_INFINITY;

  public JobTracker(Thresholds limits) {
    this.limits = limits;
    this.episodes = new Episodes(limits);
  }

  /** Takes in a summary of any age. */
  public Change accept(NodeSummary summary) {
    boolean wasEnded = ended();
    Presence.Part part = presence.accept(summary);
    if (part == null) {
      return Change.NOTHING;
    }
    if (summary.hasPast()) {
      lookBack(part);
    }
    if (ended() && !wasEnded) {
      finish();
    } else if (summary.hasNow()
        && part.time() > judgedAt + (presence.running() > 1 ? ROUND_SECONDS : 0)) {
      judge(part.time());
    } else if (presence.size() > 1 && ended() == wasEnded) {
      return Change.MINOR;
    }
    return Change.MAJOR;
  }

  public boolean ended() {
    return presence.running() == 0;
  }

  public Set<String> stintKeys() {
    return presence.stintKeys();
  }

  public List<String> nodeNames() {
    return presence.nodeNames();
  }

  private void judge(double now) {
    judgedAt = now;
    List<NodeSummary> heard = heard();
    // A node that is not heard may be the one at work.
    boolean complete = heard.size() == presence.running();
    advance(
        episodes,
        now,
        heard,
        NodeSummary::getNow,
        finding -> complete || finding.kind() != Kind.IDLE_ALLOCATION);
  }

  private void lookBack(Presence.Part part) {
    NodeSummary summary = part.summary();
    boolean alone = presence.size() == 1 && summary.getWhole().getTraits().getDeclaredNodes() <= 1;
    Episodes past = hindsight.computeIfAbsent(summary.getNode(), _ -> new Episodes(limits));
    advance(
        past,
        part.offset() + summary.getPast().getAge() / 1000.0,
        List.of(summary),
        NodeSummary::getPast,
        finding -> alone || !Rules.needsEveryNode(finding.cause()));
    if (past.isEmpty()) {
      hindsight.remove(summary.getNode());
    }
  }

  private void advance(
      Episodes target,
      double time,
      List<NodeSummary> nodes,
      Function<NodeSummary, Verdict> verdict,
      Predicate<Finding> knowable) {
    List<String> names = nodes.stream().map(NodeSummary::getNode).toList();
    List<Measures> windows = nodes.stream().map(verdict).map(Verdict::getWindow).toList();
    // A window cannot tell a late start.
    List<Finding> found =
        Rules.onJob(Sums.ofWindows(windows), windows, names, List.of(), limits).stream()
            .filter(finding -> finding.cause() != Cause.LATE_START && knowable.test(finding))
            .toList();
    if (!found.isEmpty() || !target.isEmpty()) {
      List<Measures> recents = nodes.stream().map(verdict).map(Verdict::getRecent).toList();
      Measures recent = Sums.ofWindows(recents);
      target.advance(
          time - presence.start(),
          found,
          Rules.onJob(recent, recents, names, List.of(), limits),
          recent.getWall());
    }
  }

  private void finish() {
    Measures whole = presence.whole();
    episodes.closeAll(whole.getWall());
    if (whole.getWall() >= limits.idleSeconds() && findings().isEmpty()) {
      Rules.onJob(
              whole,
              presence.summaries().map(NodeSummary::getWhole).toList(),
              presence.summaries().map(NodeSummary::getNode).toList(),
              List.of(),
              limits)
          .stream()
          .filter(finding -> finding.cause() == Cause.LATE_START)
          .forEach(
              finding -> episodes.addClosed(finding.withTimes(whole.getWall(), whole.getWall())));
    }
  }

  private List<Finding> findings() {
    return episodes.isEmpty() && hindsight.isEmpty()
        ? List.of()
        : episodes.findings(hindsight.values().stream().flatMap(Episodes::asPast).toList());
  }

  private List<NodeSummary> heard() {
    return presence.heardSince(judgedAt - BEHIND_SECONDS);
  }

  /** The job as it stands. It needs at least one summary. */
  public JobStatus status(String id) {
    NodeSummary busiest =
        presence
            .summaries()
            .max(Comparator.comparingDouble(summary -> summary.getWhole().getCpu()))
            .orElseThrow();
    long sampledAt = presence.summaries().mapToLong(NodeSummary::getSampledAt).max().orElseThrow();
    var status =
        JobStatus.newBuilder()
            .setId(id)
            .setCluster(busiest.getCluster())
            .setJob(busiest.getJob())
            .setProgram(busiest.getProgram())
            .setEnded(ended())
            .setStartedAt(presence.startedAt())
            .setSampledAt(sampledAt)
            .setRunningNodes(presence.running())
            .setSilentNodes(presence.silentNodes(sampledAt).size())
            .setWhole(presence.whole());
    List<NodeSummary> heard = heard();
    if (!heard.isEmpty()) {
      status.setWindow(
          Sums.ofWindows(heard.stream().map(summary -> summary.getNow().getWindow()).toList()));
    }
    findings().forEach(finding -> status.addFindings(finding.toRecord()));
    return status.build();
  }

  /**
   * The job with its threads.
   *
   * @param now epoch milliseconds, to tell which nodes are silent
   */
  public Run toRun(String id, List<Stint> stints, long now) {
    List<Stint> listed = stints.stream().filter(stint -> presence.has(stint.key())).toList();
    return Runs.of(Runs.asOf(status(id), now), presence, listed, now);
  }

  public byte[] toBytes() {
    var state = JobState.newBuilder().setJudgedAt(judgedAt).setEpisodes(episodes.save());
    presence.save(state);
    hindsight.forEach((node, past) -> state.putHindsight(node, past.save()));
    return Stored.toBytes(state.build());
  }

  public static JobTracker parse(byte[] bytes, Thresholds limits) {
    JobState state = Stored.parse(bytes, JobState.parser());
    var tracker = new JobTracker(limits);
    tracker.presence.restore(state);
    tracker.judgedAt = state.getJudgedAt();
    tracker.episodes.restore(state.getEpisodes());
    state
        .getHindsightMap()
        .forEach(
            (node, past) ->
                tracker.hindsight.computeIfAbsent(node, _ -> new Episodes(limits)).restore(past));
    return tracker;
  }
}
