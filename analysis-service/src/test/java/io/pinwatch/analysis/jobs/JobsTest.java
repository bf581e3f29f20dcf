package io.pinwatch.analysis.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.run.Job;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.topics.Parts;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Scheduler;
import jakarta.ws.rs.WebApplicationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole topology, with its real stores, asked as the API asks it. */
class JobsTest {
  private static final Instant BOOT = Instant.parse("2026-01-01T00:00:00Z");
  private static final int LISTED = 10;

  private final Analysis analysis =
      new Analysis(Thresholds.DEFAULTS, LISTED, new SimpleMeterRegistry());
  private Instant now = BOOT;
  private Viewer viewer = Viewer.OPERATOR;
  private final Jobs jobs = jobsOn(new Replicas(analysis, _ -> {}, _ -> 1));
  private TopologyTestDriver driver;

  @BeforeEach
  void start(@TempDir Path state) {
    var settings = new Properties();
    settings.put("state.dir", state.toString());
    driver =
        new TopologyTestDriver(analysis.topology(Topic::name, Duration.ofDays(30)), settings, BOOT);
  }

  @AfterEach
  void stop() {
    driver.close();
  }

  @Test
  void aJobOnTwoNodesIsOneJob() {
    play(0, 12, node("a").runs("j", "ada", 4, 4, 1, 11), node("b").runs("j", "ada", 2, 2, 3, 9));

    assertThat(ids("")).containsExactly("j");
    assertThat(run("j").nodes()).extracting(Node::name).containsExactly("a", "b");
    assertThat(run("j").metrics().cpuSeconds()).isEqualTo(4 * 10 + 2 * 6);
    assertThat(run("j").job().state()).isEqualTo(Job.State.ENDED);
  }

  @Test
  void anotherUserWithTheSameIdIsNeverJoined() {
    play(0, 5, node("a").runs("j", "ada", 4, 4, 1, 9), node("b").runs("j", "bob", 2, 2, 2, 9));

    assertThat(run("j").job().user()).isEqualTo("ada");
    assertThat(run("j").metrics().threads()).isEqualTo(4);
    assertThat(ids("bob")).singleElement().asString().startsWith("j~");
    assertThat(run(ids("bob").getFirst()).metrics().threads()).isEqualTo(2);
  }

  @Test
  void aNewRunTakesTheIdAndTheOldOneStaysInHistory() {
    play(0, 8, node("a").runs("j", "ada", 4, 4, 1, 4).runs("j", "ada", 2, 2, 6, 20));

    assertThat(ids("")).hasSize(2).startsWith("j");
    assertThat(run("j").metrics().threads()).isEqualTo(2);
    Run old = run(ids("").getLast());
    assertThat(old.job().id()).startsWith("j~");
    assertThat(old.metrics().cpuSeconds()).isEqualTo(12);
  }

  @Test
  void aLateNodeJoinsTheRunThatItWasPartOf() {
    play(0, 12, node("a").runs("j", "ada", 4, 4, 1, 11));
    play(0, 12, node("b").runs("j", "ada", 2, 2, 1, 11));

    assertThat(ids("")).containsExactly("j");
    assertThat(run("j").metrics().cpuSeconds()).isEqualTo(60);
  }

  @Test
  void aNodeThatIsReadInOrderJoinsARunWhoseReplayHasOnlyBegun() {
    SimulatedNode replayed = node("a").runs("j", "ada", 4, 4, 1, 11);
    play(60, 60, replayed);
    play(1, 1, replayed);
    play(0, 12, node("b").runs("j", "ada", 2, 2, 1, 11));
    play(2, 12, replayed);

    assertThat(ids("")).containsExactly("j");
    assertThat(run("j").nodes()).hasSize(2);
  }

  @Test
  void aReplayOfAnEarlierRunLeavesTheIdToTheNewerOne() {
    play(500, 503, node("a").runs("j", "ada", 4, 4, 500, 600));
    play(0, 6, node("b").runs("j", "ada", 2, 2, 1, 5));

    assertThat(ids("")).hasSize(2);
    assertThat(run("j").nodes()).extracting(Node::name).containsExactly("a");
  }

  @Test
  void aBatchJobThatRanDuringAnOutageIsOneJobWhicheverNodeCatchesUpFirst() {
    SimulatedNode head = node("a");
    SimulatedNode other = node("b");
    head.job("7", "ada", 10, 200).under(Scheduler.SLURM).thread().runs(1);
    other.job("7", "ada", 100, 110).under(Scheduler.SLURM).thread().runs(1);
    other.job("7", "ada", 160, 170).under(Scheduler.SLURM).thread().runs(1);
    play(300, 300, head, other);

    play(1, 299, other);
    play(1, 299, head);
    driver.advanceWallClockTime(Duration.ofSeconds(2));
    driver.advanceWallClockTime(Duration.ofSeconds(2));

    assertThat(ids("")).containsExactly("7");
    assertThat(row().metrics().cpuSeconds()).isEqualTo(210);
    assertThat(row().findings()).isEmpty();
  }

  @Test
  void aJobWhoseNodesAllFallSilentIsNeitherHealthyNorEnded() {
    play(0, 9, node("a").runs("j", "ada", 4, 4, 1, 99), node("b").runs("j", "ada", 4, 4, 1, 99));
    assertThat(row().rolling()).isNotNull();

    now = BOOT.plusSeconds(70);

    assertThat(row().job())
        .isEqualTo(run("j").job())
        .extracting(Job::state, Job::silentNodes)
        .containsExactly(Job.State.RUNNING, 2);
    assertThat(row().rolling()).isNull();
    assertThat(run("j").rolling()).isNull();
    assertThat(run("j").notes()).anyMatch(note -> note.contains("a minute from a, b."));
  }

  @Test
  void aRunThatIsLongSilentLeavesItsIdToANewOne() {
    play(0, 9, node("dead").runs("j", "ada", 4, 4, 1, 99));
    play(900, 905, node("b").runs("j", "ada", 2, 2, 901, 999));

    assertThat(ids("")).hasSize(2);
    assertThat(run("j").metrics().cpuSeconds()).isEqualTo(8);
  }

  @Test
  void theLastFramesOfASteadyJobCountEvenIfNoMoreCome() {
    play(1000, 1014, node("a").runs("j", "ada", 4, 4, 1, 9999));

    driver.advanceWallClockTime(Duration.ofSeconds(6));
    driver.advanceWallClockTime(Duration.ofSeconds(6));

    assertThat(row().metrics().cpuSeconds()).isEqualTo(4 * 1013);
  }

  @Test
  void nodesAndProcessesHaveRollingMeasuresToo() {
    play(0, 9, node("a").runs("j", "ada", 4, 2, 1, 99));

    Node node = run("j").nodes().getFirst();

    assertThat(node.rolling().waitRatio()).isEqualTo(0.5);
    assertThat(node.processes().getFirst().rolling().averageActiveThreads()).isEqualTo(2);
  }

  @Test
  void repeatedFramesChangeNoTotal() {
    SimulatedNode node = node("a").runs("j", "ada", 4, 4, 1, 6);
    play(0, 7, node);
    play(0, 7, node);

    assertThat(ids("")).containsExactly("j");
    assertThat(run("j").metrics().cpuSeconds()).isEqualTo(20);
    assertThat(run("j").job().state()).isEqualTo(Job.State.ENDED);
  }

  @Test
  void runningJobsComeFirstAndTheWorstWasteLeads() {
    play(
        0,
        15,
        node("n1").runs("fine", "ada", 4, 4, 1, 99),
        node("n2").runs("bad", "ada", 2, 1, 1, 99),
        node("n3").runs("worst", "bob", 8, 1, 1, 99),
        node("n4").runs("over", "bob", 8, 1, 1, 14));

    assertThat(ids("")).containsExactly("worst", "bad", "fine", "over");
    assertThat(ids(JobQuery.of("", 1, 2))).containsExactly("bad", "fine");
    assertThat(jobs.search(JobQuery.of("", 9, 2))).isEqualTo(new JobPage(List.of(), 4, null));
    assertThat(ids("WOR")).containsExactly("worst");
    assertThat(ids("n2")).containsExactly("bad");
    assertThat(ids(new JobQuery("", "", "bob", "", Job.State.ENDED, 0, 9))).containsExactly("over");
    assertThat(ids(new JobQuery("", "a", "", "n2", null, 0, 9))).containsExactly("bad");
    assertThat(ids(new JobQuery("", "", "", "n", null, 0, 9))).isEmpty();
  }

  @Test
  void historyExpiresAndLeavesNothingBehind() throws IOException {
    play(0, 4, node("a").runs("j", "ada", 4, 4, 1, 3));
    upload(run("j"));

    driver.advanceWallClockTime(Duration.ofDays(30).minusMinutes(5));
    assertThat(ids("")).hasSize(2);
    driver.advanceWallClockTime(Duration.ofHours(2));
    assertThat(ids("")).isEmpty();
    assertThat(jobs.run("j")).isEmpty();
    for (String store : List.of("nodes", "jobs", "reports")) {
      try (var entries = driver.<String, byte[]>getKeyValueStore(store).all()) {
        assertThat(entries).toIterable().as(store).allMatch(each -> each.key.startsWith("~owner"));
      }
    }
  }

  @Test
  void aFullListLetsGoOfTheJobsThatEndedFirstAndTheyStillOpen() {
    crowdTheList();

    assertThat(ids(""))
        .containsExactly("old", "j29", "j28", "j27", "j26", "j25", "j24", "j23", "j22");
    assertThat(withoutPartitions().search(JobQuery.of("", 0, 1)).listedSince())
        .isEqualTo(run("j21").job().sampledAt() + 1);
    assertThat(run("j0").metrics().cpuSeconds()).isEqualTo(4);
    assertThat(jobs.run("j")).isEmpty();
    viewer = new Viewer(false, "bob", Set.of());
    assertThat(jobs.run("j0")).isEmpty();
  }

  @Test
  void aJobThatHasLeftTheListIsNotDoubledByAReplayAndYieldsItsId() {
    SimulatedNode node = crowdTheList();

    play(0, 4, node);
    assertThat(ids("j0~")).isEmpty();
    assertThat(run("j0").metrics().cpuSeconds()).isEqualTo(4);

    play(200, 203, node("b").runs("j0", "ada", 1, 1, 201, 999));
    String former = ids("j0~").getFirst();
    driver.advanceWallClockTime(Duration.ofMinutes(1));
    assertThat(ids("j0")).containsExactly("j0");
    assertThat(run("j0").metrics().threads()).isOne();
    assertThat(run(former).job().id()).isEqualTo(former);
    assertThat(run(former).metrics().threads()).isEqualTo(2);
  }

  /** Thirty jobs end one after another, while the oldest of all has fallen silent. */
  private SimulatedNode crowdTheList() {
    play(0, 1, node("dead").runs("old", "ada", 1, 1, 0, 999));
    SimulatedNode node = node("a");
    IntStream.range(0, 30).forEach(i -> node.runs("j" + i, "ada", 2, 2, 3 * i + 1, 3 * i + 3));
    play(0, 91, node);
    driver.advanceWallClockTime(Duration.ofMinutes(1));
    return node;
  }

  @Test
  void anUploadBecomesSiblingJobsOnce() throws IOException {
    play(0, 4, node("a").runs("j", "ada", 4, 4, 1, 3));
    Run[] runs = {run("j").withName("small"), run("j").withName("large")};
    output(Topic.STATUSES);

    UploadId upload = upload(runs);
    assertThat(output(Topic.STATUSES)).hasSize(2);
    upload(runs);

    assertThat(output(Topic.STATUSES)).isEmpty();
    assertThat(jobs.siblings(upload.jobId(1)))
        .extracting(Run::name)
        .containsExactly("small", "large");
    assertThat(jobs.siblings("j")).isEmpty();
  }

  @Test
  void noJobCanPoseAsAnUpload() {
    String id = UploadId.of(new byte[0]).jobId(0);
    play(0, 2, node("a").runs(id, "ada", 1, 1, 1, 9));

    assertThat(jobs.run(id)).isEmpty();
    assertThat(run(ids("").getFirst()).job().user()).isEqualTo("ada");
  }

  @Test
  void anUnreadableRecordIsSetAsideAndStopsNothing() {
    for (Topic topic : List.of(Topic.FRAMES, Topic.SUMMARIES, Topic.REPORTS)) {
      send(topic, "key", new byte[] {-1, -1, -1}, 0);
    }
    play(0, 2, node("a").runs("j", "ada", 1, 1, 1, 9));

    assertThat(output(Topic.DEAD_LETTERS))
        .hasSize(3)
        .allMatch(record -> record.headers().lastHeader("reason") != null);
    assertThat(ids("")).containsExactly("j");
  }

  @Test
  void ownersSeeAndCountOnlyTheirOwnJobs() throws IOException {
    play(0, 4, node("a").runs("hers", "ada", 1, 1, 1, 3), node("b").runs("his", "bob", 1, 1, 1, 3));
    String uploaded = upload(run("his")).jobId(0);
    viewer = new Viewer(false, "ada", Set.of());

    for (Jobs replica : List.of(jobs, withoutPartitions())) {
      JobPage page = replica.search(JobQuery.of("", 0, 9));
      assertThat(page.rows()).extracting(row -> row.job().id()).containsExactly("hers");
      assertThat(page.total()).isEqualTo(1);
      assertThat(replica.search(JobQuery.of("bob", 0, 9)).total()).isZero();
      assertThat(replica.run("hers")).isPresent();
      assertThat(replica.run("his")).isEmpty();
      assertThat(replica.run(uploaded)).isPresent();
    }
  }

  @Test
  void anotherReplicaGivesTheSameAnswers() throws IOException {
    play(0, 12, node("a").runs("j", "ada", 4, 1, 1, 99), node("b").runs("j", "ada", 2, 2, 3, 9));
    String uploaded = upload(run("j"), run("j").withName("other")).jobId(0);
    Jobs other = withoutPartitions();

    assertThat(other.search(JobQuery.of("", 1, 2))).isEqualTo(jobs.search(JobQuery.of("", 1, 2)));
    assertThat(other.run("j")).contains(run("j"));
    assertThat(other.siblings(uploaded)).hasSize(2).isEqualTo(jobs.siblings(uploaded));
  }

  @Test
  void withoutAPartitionOnlyWhatCannotDependOnItIsAnswered() {
    play(0, 4, node("a").runs("j", "ada", 1, 1, 1, 3));
    // The one partition that is claimed twice does not stand in for the missing one.
    Jobs half = jobsOn(new Replicas(analysis, this::answerOverTheWire, _ -> 2));

    assertThat(half.run("j")).contains(run("j"));
    assertThatThrownBy(() -> half.run("elsewhere")).hasMessageContaining("503");
    assertThatThrownBy(() -> half.search(JobQuery.of("", 0, 9)))
        .isInstanceOfSatisfying(
            WebApplicationException.class,
            refusal -> assertThat(refusal.getResponse().getHeaders()).containsKey("Retry-After"));
  }

  private Jobs jobsOn(Replicas replicas) {
    return new Jobs(replicas, () -> viewer, () -> now);
  }

  private Jobs withoutPartitions() {
    var idle = new Analysis(Thresholds.DEFAULTS, LISTED, new SimpleMeterRegistry());
    return jobsOn(new Replicas(idle, this::answerOverTheWire, _ -> 1));
  }

  private <T> void answerOverTheWire(Answer<T> answer) {
    try {
      Question<?> received = QuestionCoding.readQuestion(QuestionCoding.write(answer.question()));
      answer.add(
          QuestionCoding.readShares(
              QuestionCoding.write(received.askOf(analysis)), answer.question()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static SimulatedNode node(String name) {
    return new SimulatedNode(name, 8);
  }

  private void play(int from, int to, SimulatedNode... nodes) {
    IntStream.rangeClosed(from, to)
        .forEach(
            second -> {
              for (SimulatedNode node : nodes) {
                var frame = node.frame(second);
                send(Topic.FRAMES, frame.getNode(), Frames.encode(frame), second);
              }
            });
  }

  private UploadId upload(Run... runs) throws IOException {
    byte[] event = PackedRuns.pack("upload", List.of(runs));
    UploadId id = UploadId.of(event);
    send(Topic.REPORTS, id.text(), event, 0);
    return id;
  }

  private void send(Topic topic, String key, byte[] message, int second) {
    var input =
        driver.createInputTopic(topic.name(), new StringSerializer(), new ByteArraySerializer());
    Parts.split(
        message,
        BOOT.plusSeconds(second).toEpochMilli(),
        (headers, part) -> input.pipeInput(new TestRecord<>(key, part, headers)));
  }

  private List<TestRecord<String, byte[]>> output(Topic topic) {
    return driver
        .createOutputTopic(topic.name(), new StringDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList();
  }

  private JobPage.Row row() {
    return jobs.search(JobQuery.of("", 0, 1)).rows().getFirst();
  }

  private Run run(String id) {
    return jobs.run(id).orElseThrow();
  }

  private List<String> ids(String text) {
    return ids(JobQuery.of(text, 0, 100));
  }

  private List<String> ids(JobQuery query) {
    return jobs.search(query).rows().stream().map(row -> row.job().id()).toList();
  }
}
