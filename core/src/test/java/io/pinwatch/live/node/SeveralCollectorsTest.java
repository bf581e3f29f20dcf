package io.pinwatch.live.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.DecodedFrame;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Moment;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectors that report under one node name. Times are seconds. */
class SeveralCollectorsTest {
  private NodeTracker tracker = new NodeTracker();
  private final Map<String, JobOnNode> stored = new LinkedHashMap<>();
  private final Map<String, JobTracker> jobs = new HashMap<>();
  private final List<String> ends = new ArrayList<>();
  private boolean storeEachFrame;

  /** Its frames are sampled a little after each second, by its start's last digits. */
  private record Sender(SimulatedNode sees, String boot, long startMillis, int bootedAt) {
    Frame frame(int second) {
      Frame frame = sees.frame(second - bootedAt);
      return frame.toBuilder()
          .setBootId(boot)
          .setCollectorStart(startMillis)
          .setUptime(frame.getUptime() + startMillis % 1000)
          .build();
    }
  }

  private static Sender collector(SimulatedNode sees, long startMillis) {
    return new Sender(sees, "boot", startMillis, 0);
  }

  private static SimulatedNode node() {
    return new SimulatedNode("n1", 8);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bothAreHeardAndASharedJobCountsOnce(boolean storeEachFrame) {
    this.storeEachFrame = storeEachFrame;
    Sender first = collector(hopping(node()).runs("left", "ada", 4, 1, 1, 40), 0);
    Sender second = collector(hopping(node()).runs("right", "ada", 4, 1, 1, 40), 5020);

    play(0, 5, first);
    play(6, 30, first, second);

    assertThat(ends).isEmpty();
    for (String id : List.of("left", "right")) {
      assertThat(run(id).metrics().cpuSeconds()).isEqualTo(29);
      assertThat(run(id).findings()).extracting(Finding::cause).containsExactly(Cause.NARROW_MASK);
    }
    assertThat(run("both").metrics().cpuSeconds()).isEqualTo(29);
    assertThat(
            run("both").metrics().migrationsByDistance().values().stream().mapToLong(n -> n).sum())
        .isEqualTo(2 * 29);
    assertThat(tracker.health()).singleElement().extracting(NodeHealth::sharedName).isEqualTo("");

    play(31, 45, first, second);
    assertThat(ends).containsExactlyInAnyOrder("left", "right", "both");
  }

  private static SimulatedNode hopping(SimulatedNode node) {
    node.job("both", "ada", 1, 40).traced().thread().on(4).hops(5, 2).runs(1);
    return node;
  }

  @Test
  void aSharedJobGoesOnWhenItsCollectorStopsAndTheOthersJobsStayAsTheyWere() {
    Sender first = collector(hopping(node()).runs("left", "ada", 1, 1, 1, 99), 0);
    Sender second = collector(hopping(node()), 20);

    play(0, 10, first, second);
    play(11, 200, second);

    assertThat(run("both").metrics().cpuSeconds()).isEqualTo(39);
    assertThat(ends).containsExactly("both");
  }

  @Test
  void aJobEndsAlthoughOneOfItsCollectorsStoppedJustBefore() {
    Sender first = collector(hopping(node()), 0);
    Sender second = collector(hopping(node()), 20);

    play(0, 40, first, second);
    play(41, 45, second);

    assertThat(ends).containsExactly("both");
  }

  @Test
  void theCollectorThatSeesMoreOfAJobGivesItsSamples() {
    Sender narrow = collector(processes("job", 1, job -> job), 0);
    Sender wide = collector(processes("job", 3, job -> job), 20);

    play(0, 30, narrow, wide);

    assertThat(run("job").metrics().cpuSeconds()).isEqualTo(3 * 29);
    assertThat(run("job").rolling().averageActiveThreads()).isCloseTo(3, within(0.01));
  }

  @Test
  void processesThatGoByTwoMadeUpJobIdsCountOnce() {
    UnaryOperator<SimulatedJob> unnamed = job -> job.under(Scheduler.SCHEDULER_NONE);
    var child = node();
    unnamed.apply(child.job("n1-101", "ada", 1, 30)).process(101, 100, "p", null).thread().runs(1);

    play(0, 35, collector(processes("n1-100", 3, unnamed), 0), collector(child, 20));

    assertThat(jobs).containsOnlyKeys("n1-100");
    assertThat(run("n1-100").metrics().cpuSeconds()).isEqualTo(3 * 29);
  }

  private static SimulatedNode processes(String id, int count, UnaryOperator<SimulatedJob> change) {
    SimulatedNode node = node();
    SimulatedJob job = change.apply(node.job(id, "ada", 1, 30));
    for (int i = 0; i < count; i++) {
      job.process(100 + i, 1, "p", null).thread().pinned(i).runs(1);
    }
    return node;
  }

  @Test
  void twoSpoolsFillInAnOutageOnce() {
    Sender first = collector(hopping(node()), 0);
    SimulatedNode datedLater = node();
    datedLater
        .job("both", "ada", 1, 40)
        .with(job -> job.setSince(1010))
        .traced()
        .thread()
        .on(4)
        .hops(5, 2)
        .runs(1);
    Sender second = collector(datedLater, 20);

    play(60, 60, first, second);
    play(0, 59, first, second);

    assertThat(stored).hasSize(1);
    assertThat(run("both").metrics().cpuSeconds()).isEqualTo(39);
    assertThat(run("both").timeline())
        .extracting(Moment::averageActiveThreads)
        .hasSizeGreaterThan(30)
        .containsOnly(1.0);
  }

  @Test
  void aRestartedCollectorEndsWhatHasGoneAndItsSpoolFillsInThePast() {
    SimulatedNode node = node().runs("gone", "ada", 1, 1, 1, 18).runs("stays", "ada", 1, 1, 1, 99);
    Sender before = collector(node, 0);

    play(0, 10, before);
    play(21, 21, collector(node, 20_000));
    assertThat(ends).containsExactly("gone");
    play(11, 19, before);

    assertThat(run("gone").metrics().cpuSeconds()).isEqualTo(17);
    assertThat(stored.values()).extracting(JobOnNode::ended).containsExactly(true, false);
  }

  @Test
  void aRestartDoesNotEndTheJobsOfACollectorThatIsSlowToComeBack() {
    SimulatedNode mine = node().runs("gone", "ada", 1, 1, 1, 20);
    Sender other = collector(node().runs("theirs", "bob", 1, 1, 1, 999), 20);
    Sender restarted = collector(mine, 100_000);

    play(0, 10, collector(mine, 0), other);
    play(101, 120, restarted);
    play(121, 140, restarted, other);

    assertThat(ends).containsExactly("gone");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoMachinesWithOneNameAreKeptApart(boolean storeEachFrame) {
    this.storeEachFrame = storeEachFrame;
    var first = new Sender(node().runs("job", "ada", 2, 2, 1, 999), "aaaaaaaa-1", 0, 0);
    var second = new Sender(node().runs("job", "ada", 1, 1, 1, 999), "bbbbbbbb-2", 0, 0);

    play(10, 30, first, second);
    play(300, 310, second, first);

    assertThat(ends).isEmpty();
    assertThat(run("job").nodes()).extracting(Node::name).containsExactly("n1", "n1~bbbbbbbb");
    assertThat(run("job").metrics().cpuSeconds()).isEqualTo(3 * 309);
    assertThat(tracker.health()).extracting(NodeHealth::sharedName).containsExactly("", "n1");

    play(311, 380, second);
    assertThat(tracker.health()).singleElement().extracting(NodeHealth::sharedName).isEqualTo("");
  }

  @Test
  void aRebootIsNotASecondMachine() {
    var before = new Sender(node().runs("job", "ada", 1, 1, 1, 999), "old", 0, 0);
    var after = new Sender(node(), "new", 0, 25);

    play(0, 10, before);
    play(28, 30, after);
    play(11, 24, before);

    assertThat(run("job").metrics().cpuSeconds()).isEqualTo(23);
    assertThat(stored.values()).allMatch(JobOnNode::ended);
    assertThat(tracker.health())
        .singleElement()
        .satisfies(health -> assertThat(health.newest().getBootId()).isEqualTo("new"))
        .satisfies(health -> assertThat(health.newest().getNode()).isEqualTo("n1"));
  }

  @Test
  void aJobThatFailsLeavesTheOthersOfItsFrameAlone() {
    SimulatedNode node = node().runs("bad", "ada", 1, 1, 1, 9).runs("good", "ada", 1, 1, 1, 9);
    var failed = new ArrayList<String>();

    List<JobOnNode> changed =
        tracker.accept(
            DecodedFrame.of(node.frame(2)),
            0,
            key -> key.contains("bad") ? JobOnNode.parse(new byte[0]) : null,
            (job, work) -> {
              try {
                work.run();
              } catch (IllegalArgumentException _) {
                failed.add(job);
              }
            });

    assertThat(failed).containsExactly("bad");
    assertThat(changed).singleElement().extracting(JobOnNode::key).asString().contains("good");
  }

  private void play(int from, int to, Sender... senders) {
    for (int second = from; second <= to; second++) {
      for (Sender sender : senders) {
        Frame frame = sender.frame(second);
        long sampledAt = sender.bootedAt() * 1000L + frame.getUptime();
        tracker.accept(frame, sampledAt, stored::get).forEach(this::summarise);
        if (storeEachFrame) {
          tracker = NodeTracker.parse(tracker.toBytes());
        }
      }
    }
  }

  private void summarise(JobOnNode job) {
    stored.put(job.key(), job);
    NodeSummary summary = job.summary(Thresholds.DEFAULTS);
    String id = summary.getJob().getId();
    jobs.computeIfAbsent(id, _ -> new JobTracker(Thresholds.DEFAULTS)).accept(summary);
    if (job.ended()) {
      ends.add(id);
    }
  }

  private Run run(String id) {
    return RunAssembler.of(jobs.get(id), id, List.copyOf(stored.values()), 0);
  }
}
