package io.pinwatch.live.node;

import com.carrotsearch.hppc.IntArrayList;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.DeltaCoding;
import io.pinwatch.frame.StateCoding;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.Team;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Neighbour;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobOnNodeState;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.WindowSummary;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A job's unbroken stay on one node, with its threads. */
public final class JobOnNode {
  private final String key;
  private final JobUsage jobUsage;
  private final Timeline timeline = new Timeline();
  private final Backfill backfill = new Backfill();
  private final SummaryThrottle throttle = new SummaryThrottle();
  private long sampledAt;
  private long revision;
  private boolean ended;
  private long nextSnapshot;

  JobOnNode(String key, long since) {
    this(key, new JobUsage(since));
  }

  private JobOnNode(String key, JobUsage jobUsage) {
    this.key = key;
    this.jobUsage = jobUsage;
  }

  public String key() {
    return key;
  }

  public boolean ended() {
    return ended;
  }

  /** Equal for a job's stays during one boot of one node. */
  public List<String> boot() {
    return List.of(jobUsage.frame.getNode(), jobUsage.frame.getBootId());
  }

  public Timeline timeline() {
    return timeline;
  }

  /** The threads that it lists one by one. */
  public int listedThreads() {
    return jobUsage.totals.table().size();
  }

  /** Whether its threads have visited more PUs than it lists. */
  public boolean hasCoarsePuTimes() {
    return jobUsage.totals.placed().isCoarse();
  }

  JobIdentity identity() {
    return jobUsage.job.getIdentity();
  }

  /** Those of its rolling window, and those of late frames. No two overlap. */
  Stream<Interval> intervals() {
    return Stream.concat(
            Stream.ofNullable(jobUsage.window.toJudge()), Stream.ofNullable(backfill.window()))
        .flatMap(window -> window.all().stream());
  }

  /** The frame of its newest sample, without the jobs. Its uptime is -1 before the first. */
  Frame newestFrame() {
    return jobUsage.frame;
  }

  /** Whether a sample of the same job, from a collector that may have restarted, belongs here. */
  boolean overlaps(Frame other, JobSample sample) {
    return other.getBootId().equals(jobUsage.frame.getBootId())
        && sample.getSince() <= jobUsage.frame.getUptime()
        && other.getUptime() >= jobUsage.since;
  }

  void setEnded(boolean ended) {
    this.ended = ended;
    revision++;
    if (ended) {
      jobUsage.window.clear();
    }
  }

  /**
   * Takes in a sample of any age.
   *
   * @param late the node has already sent a newer frame
   */
  void accept(Sample sample, long sampledAt, boolean late) {
    if (sample.uptime() > jobUsage.frame.getUptime()) {
      this.sampledAt = sampledAt;
    }
    revision++;
    if (late) {
      throttle.hurry();
      jobUsage.add(sample, sample.uptime());
      backfill.accept(sample, jobUsage);
    } else {
      backfill.noteLive(jobUsage.add(sample, jobUsage.intervalStart(sample)));
    }
  }

  /** Whether its summary is needed now, or can wait for a few more frames. */
  public boolean isDue() {
    Intervals window = jobUsage.window.toJudge();
    return window == null || throttle.isDue(jobUsage.age(), window);
  }

  /** Measures and judges it, and names no neighbours. */
  public NodeSummary summary(Thresholds limits) {
    return summary(limits, new NodeNeighbours(List.of()));
  }

  /** Measures and judges it, which also adds to its timeline. */
  public NodeSummary summary(Thresholds limits, NodeNeighbours others) {
    BiFunction<Intervals, PuSet, List<Neighbour>> neighbours =
        (window, pus) -> others.of(key, window, pus);
    var evaluator = new UsageEvaluator(jobUsage, neighbours);
    ThreadGroups whole = evaluator.whole();
    Team main = whole.mainTeam();
    var summary =
        NodeSummary.newBuilder()
            .setCluster(jobUsage.frame.getCluster())
            .setNode(jobUsage.frame.getNode())
            .setJobOnNode(key)
            .setJob(jobUsage.job.getIdentity())
            .setRevision(revision)
            .setUnsampledReason(jobUsage.job.getUnsampledReason())
            .setEnded(ended)
            .setAge(jobUsage.age())
            .setSampledAt(sampledAt)
            .setCoverage(jobUsage.frame.getCoverage())
            .setProgram(
                main != null
                    ? main.process().name()
                    : whole.threads().length > 0 ? whole.activity().processOf(0).name() : "")
            .setWhole(evaluator.measure(whole));
    if (jobUsage.job.hasDetails()) {
      summary.setDetails(jobUsage.job.getDetails());
    }
    addRanks(whole.activity().processes(), summary);
    WindowSummary now = evaluator.judge(throttle.recent(jobUsage.age()), limits);
    throttle.reported(jobUsage.age(), now, limits);
    if (now != null) {
      summary.setNow(now);
      timeline.add(now);
    }
    WindowSummary past = backfill.judge(limits, neighbours);
    if (past != null) {
      summary.setPast(past);
      timeline.add(past);
    }
    return summary.build();
  }

  private static void addRanks(List<ProcessInfo> processes, NodeSummary.Builder summary) {
    var ranks = new IntArrayList(processes.size());
    for (ProcessInfo process : processes) {
      Integer rank = process.rank();
      if (rank != null && (ranks.isEmpty() || ranks.get(ranks.size() - 1) != rank)) {
        ranks.add(rank);
      }
    }
    if (!ranks.isEmpty()) {
      Arrays.sort(ranks.buffer, 0, ranks.size());
      summary.setRankCount(ranks.size()).setRanks(DeltaCoding.encode(ranks.size(), ranks::get));
    }
  }

  /** Where its threads ran over the last few seconds. Empty until as many more have passed. */
  public Optional<Snapshot.Builder> dueSnapshot() {
    Intervals window = jobUsage.window.toJudge();
    if (window == null || jobUsage.frame.getUptime() < nextSnapshot) {
      return Optional.empty();
    }
    nextSnapshot = jobUsage.frame.getUptime() + SnapshotBuilder.PERIOD_MILLIS - Window.JITTER;
    return Optional.of(
        SnapshotBuilder.of(jobUsage.totals, window.last(SnapshotBuilder.PERIOD_MILLIS))
            .setNode(jobUsage.frame.getNode())
            .setSampledAt(sampledAt));
  }

  /**
   * A job's stays during one boot, as one: a job leaves a node between its steps, and comes back.
   */
  public static UsageEvaluator joined(List<JobOnNode> jobsOnNodes) {
    JobOnNode newest =
        Collections.max(
            jobsOnNodes, Comparator.comparingLong(jobOnNode -> jobOnNode.jobUsage.since));
    JobUsage all =
        jobsOnNodes.size() == 1 ? newest.jobUsage : JobUsage.restore(newest.jobUsage.save());
    jobsOnNodes.stream()
        .filter(jobOnNode -> !jobOnNode.key.equals(newest.key))
        .forEach(jobOnNode -> all.absorb(jobOnNode.jobUsage));
    return new UsageEvaluator(all);
  }

  /** The launcher and OpenMP variables of the busiest process. */
  public Map<String, String> environment() {
    Team main = new UsageEvaluator(jobUsage).whole().mainTeam();
    return main == null ? Map.of() : main.process().environment();
  }

  public byte[] toBytes() {
    return StateCoding.toBytes(
        JobOnNodeState.newBuilder()
            .setKey(key)
            .setSampledAt(sampledAt)
            .setRevision(revision)
            .setEnded(ended)
            .setUsage(jobUsage.save())
            .setTimeline(timeline.save())
            .addAllJudged(backfill.judged.save())
            .build());
  }

  public static JobOnNode parse(byte[] bytes) {
    JobOnNodeState state = StateCoding.parse(bytes, JobOnNodeState.parser());
    var jobOnNode = new JobOnNode(state.getKey(), JobUsage.restore(state.getUsage()));
    jobOnNode.sampledAt = state.getSampledAt();
    jobOnNode.revision = state.getRevision();
    jobOnNode.ended = state.getEnded();
    jobOnNode.timeline.restore(state.getTimeline());
    jobOnNode.backfill.judged.restore(state.getJudgedList());
    return jobOnNode;
  }
}
