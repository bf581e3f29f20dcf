package io.pinwatch.live;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Team;
import io.pinwatch.run.Node;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.StintState;
import io.pinwatch.wire.Verdict;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A job's unbroken stay on one node, with its threads. */
public final class Stint {
  private final String key;
  private final Account account;
  private final Timeline timeline = new Timeline();
  private final Backfill backfill = new Backfill();
  private final Pace pace = new Pace();
  private long sampledAt;
  private long revision;
  private boolean ended;
  private long nextSnapshot;

  Stint(String key, long since) {
    this(key, new Account(since));
  }

  private Stint(String key, Account account) {
    this.key = key;
    this.account = account;
  }

  public String key() {
    return key;
  }

  public boolean ended() {
    return ended;
  }

  /** Equal for the stints of one boot of one node. */
  List<String> boot() {
    return List.of(account.frame.getNode(), account.frame.getBootId());
  }

  Timeline timeline() {
    return timeline;
  }

  /** Whether a sample of the same job, from a collector that may have restarted, belongs here. */
  boolean overlaps(Frame other, JobSample sample) {
    return other.getBootId().equals(account.frame.getBootId())
        && sample.getSince() <= account.frame.getUptime()
        && other.getUptime() >= account.since;
  }

  void setEnded(boolean ended) {
    this.ended = ended;
    revision++;
    if (ended) {
      account.window.clear();
    }
  }

  /**
   * Takes in a sample of any age.
   *
   * @param late the node has already sent a newer frame
   */
  void accept(Sample sample, long sampledAt, boolean late) {
    if (sample.uptime() > account.frame.getUptime()) {
      this.sampledAt = sampledAt;
    }
    revision++;
    if (late) {
      pace.hurry();
      account.post(sample, sample.uptime());
      backfill.accept(sample, account);
    } else {
      backfill.noteLive(account.post(sample, account.intervalStart(sample)));
    }
  }

  /** Whether its summary is needed now, or can wait for a few more frames. */
  public boolean isDue() {
    Tally window = account.window.toJudge();
    return window == null || pace.isDue(account.age(), window);
  }

  /** Measures and judges it, which also adds to its timeline. */
  public NodeSummary summary(Thresholds limits) {
    var appraisal = new Appraisal(account);
    Crew whole = appraisal.whole();
    Team main = whole.mainTeam();
    var summary =
        NodeSummary.newBuilder()
            .setCluster(account.frame.getCluster())
            .setNode(account.frame.getNode())
            .setStint(key)
            .setJob(account.job.getIdentity())
            .setRevision(revision)
            .setEnded(ended)
            .setAge(account.age())
            .setSampledAt(sampledAt)
            .setSight(account.frame.getSight())
            .setProgram(
                main != null
                    ? main.process().name()
                    : whole.threads().length > 0 ? whole.activity().processOf(0).name() : "")
            .setWhole(appraisal.measure(whole));
    Verdict now = appraisal.judge(pace.recent(account.age()), limits);
    pace.reported(account.age(), now, limits);
    if (now != null) {
      summary.setNow(now);
      timeline.add(now);
    }
    Verdict past = backfill.judge(limits);
    if (past != null) {
      summary.setPast(past);
      timeline.add(past);
    }
    return summary.build();
  }

  /** Where its threads ran over the last few seconds. Empty until as many more have passed. */
  public Optional<Snapshot.Builder> dueSnapshot() {
    Tally window = account.window.toJudge();
    if (window == null || account.frame.getUptime() < nextSnapshot) {
      return Optional.empty();
    }
    nextSnapshot = account.frame.getUptime() + Snapshots.PERIOD_MILLIS - Window.JITTER;
    return Optional.of(
        Snapshots.of(account.ledger, Window.last(window, Snapshots.PERIOD_MILLIS))
            .setNode(account.frame.getNode())
            .setSampledAt(sampledAt));
  }

  /** The stints of one boot as one node: a job leaves a node between its steps, and comes back. */
  static Node toNode(List<Stint> stints, Set<String> silentNodes) {
    Stint newest = Collections.max(stints, Comparator.comparingLong(stint -> stint.account.since));
    Account all = stints.size() == 1 ? newest.account : Account.restore(newest.account.save());
    stints.stream()
        .filter(stint -> !stint.key.equals(newest.key))
        .forEach(stint -> all.absorb(stint.account));
    return new Appraisal(all).toNode(!silentNodes.contains(all.frame.getNode()));
  }

  /** The launcher and OpenMP variables of the busiest process. */
  Map<String, String> environment() {
    Team main = new Appraisal(account).whole().mainTeam();
    return main == null ? Map.of() : main.process().environment();
  }

  public byte[] toBytes() {
    return Stored.toBytes(
        StintState.newBuilder()
            .setKey(key)
            .setSampledAt(sampledAt)
            .setRevision(revision)
            .setEnded(ended)
            .setAccount(account.save())
            .setTimeline(timeline.save())
            .addAllJudged(backfill.judged.save())
            .build());
  }

  public static Stint parse(byte[] bytes) {
    StintState state = Stored.parse(bytes, StintState.parser());
    var stint = new Stint(state.getKey(), Account.restore(state.getAccount()));
    stint.sampledAt = state.getSampledAt();
    stint.revision = state.getRevision();
    stint.ended = state.getEnded();
    stint.timeline.restore(state.getTimeline());
    stint.backfill.judged.restore(state.getJudgedList());
    return stint;
  }
}
