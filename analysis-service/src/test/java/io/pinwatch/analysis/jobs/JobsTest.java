package io.pinwatch.analysis.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.history.WasteQuery;
import io.pinwatch.analysis.nodes.NodeQuery;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.history.Dimension;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.NodeList;
import io.pinwatch.history.NodeRow;
import io.pinwatch.history.WasteRow;
import io.pinwatch.report.html.Download;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.report.json.JsonReader;
import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Moment;
import io.pinwatch.run.Neighbour;
import io.pinwatch.run.Node;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.topics.Parts;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.SimulatedThread;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.Scheduler;
import jakarta.ws.rs.WebApplicationException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  private static final Duration LOST_AFTER = Duration.ofMinutes(5);

  private final Analysis analysis =
      new Analysis(Thresholds.DEFAULTS, LOST_AFTER, new SimpleMeterRegistry());
  private Instant now = BOOT;
  private Viewer viewer = Viewer.OPERATOR;
  private TestHistory history;
  private Jobs jobs;
  private TopologyTestDriver driver;

  @BeforeEach
  void start(@TempDir Path state) {
    var settings = new Properties();
    settings.put("state.dir", state.toString());
    driver =
        new TopologyTestDriver(analysis.topology(Topic::name, Duration.ofDays(30)), settings, BOOT);
    history = new TestHistory(state, () -> driver, () -> now);
    jobs = jobsOn(new Replicas(analysis, _ -> {}, _ -> 1));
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
  void aPageLoadsOnlyTheNodesThatItShows() {
    playWideJob();
    var asked = new ArrayList<List<String>>();

    Run page = notingLoads(asked).excerpt("wide", "n17", 1).orElseThrow();

    assertThat(asked).hasSize(3).allMatch(keys -> keys.size() == 1);
    assertThat(page.nodes())
        .filteredOn(node -> node.rows() > 0)
        .extracting(Node::name)
        .containsExactly("n11", "n17");
    assertThat(page.nodes())
        .hasSize(21)
        .allSatisfy(
            node -> {
              assertThat(node.metrics().cpuSeconds()).isEqualTo(4000);

              assertThat("n" + node.processes().getFirst().rank()).isEqualTo(node.name());
            });
    assertThat(page.timeline()).extracting(Moment::seconds).containsExactly(1.0, 2.0, 3.0, 4.0);
    assertThat(page.notes()).anyMatch(note -> note.contains("2 of the 21 nodes"));
    assertThat(page.notes()).noneMatch(note -> note.contains("ended threads"));
  }

  @Test
  void aLargeRunIsWrittenNodeByNode() throws IOException {
    playWideJob();
    var asked = new ArrayList<List<String>>();
    // As one of four runs, it is too large to be held.
    Run run = notingLoads(asked).run("wide", 4).orElseThrow();
    asked.clear();

    assertThat(run.nodes().iterator().next().name()).isEqualTo("n10");
    assertThat(asked).hasSize(1);
    for (Download file : List.of(Download.PAGE, Download.PUS)) {
      var streamed = new ByteArrayOutputStream();
      var held = new ByteArrayOutputStream();
      file.write(List.of(run), streamed);
      file.write(List.of(run.withNodes(List.copyOf(run.nodes()))), held);
      assertThat(Arrays.equals(streamed.toByteArray(), held.toByteArray()))
          .as(file.name())
          .isTrue();
    }
    assertThat(asked).allMatch(keys -> keys.size() <= 2);
    assertThat(run.threads().count()).isEqualTo(21_000);
  }

  @Test
  void aJobThatWandersOverALargeMachineSaysThatItIsCoarser() {
    var node = new SimulatedNode("a", 256);
    var threads = new ArrayList<SimulatedThread>();
    node.job("j", "ada", 1, 999).threads(256, (thread, _) -> threads.add(thread.runs(1)));
    for (int second = 1; second <= 129; second++) {
      for (int index = 0; index < 256; index++) {
        threads.get(index).on((index + second) % 256);
      }
      play(second, second, node);
      if (second == 64) {
        assertThat(run("j").notes()).noneMatch(note -> note.contains("coarser"));
      }
    }

    Run run = run("j");
    assertThat(run.notes()).anyMatch(note -> note.contains("coarser"));
    assertThat(run.nodes().getFirst().rows()).isLessThan(256 * 100);
    assertThat(run.nodes().getFirst().pus()).extracting(Pu::share).containsOnly(1.0 / 256);
    assertThat(
            run.threads().flatMap(thread -> thread.pus().stream()).map(PuShare::share).distinct())
        .contains(0.00781)
        .isSubsetOf(0.00781, 1.0 / 128);
  }

  @Test
  void neighboursAreNamedOnlyToThoseWhoMaySeeThem() {
    SimulatedNode first = node("first").runs("noisy", "bob", 1, 1, 1, 99);
    SimulatedNode shared = node("shared");
    shared.job("victim", "ada", 2, 99).thread().pinned(0).runs(0.4, 0.6);
    shared.job("hers", "ada", 2, 99).thread().pinned(0).runs(0.2);
    shared.job("noisy", "bob", 2, 99).thread().pinned(0).runs(0.4);
    shared.job("elsewhere", "eve", 2, 99).thread().pinned(1).runs(1);
    play(0, 15, first, shared);
    var hers = new Neighbour("hers", run("hers").job().runId(), "ada", null, null, 0.2);

    assertThat(neighbours(run("victim")))
        .containsExactly(
            new Neighbour("noisy", run("noisy").job().runId(), "bob", null, null, 0.4), hers);
    assertThat(withoutPartitions().run("victim")).contains(run("victim"));
    assertThat(page("victim")).contains("job noisy of bob", "href=\"/jobs/noisy");

    viewer = new Viewer(false, "ada", Set.of());
    assertThat(neighbours(run("victim"))).containsExactly(Neighbour.hidden(0.4), hers);
    assertThat(neighbours(jobs.excerpt("victim", "", 1).orElseThrow()))
        .containsExactly(Neighbour.hidden(0.4), hers);
    assertThat(page("victim")).contains("another user").doesNotContain("of bob");
    assertThat(ids("noisy")).isEmpty();
    assertThat(JsonWriter.bytes(jobs.search(JobQuery.of("victim", 0, 9))))
        .asString(UTF_8)
        .contains("\"neighbours\":[{\"pus\":0.4},{\"job\":\"hers\"")
        .doesNotContain("noisy", "bob");
  }

  @Test
  void aNeighbourThatHasGoneStaysNamed() {
    SimulatedNode node = node("a");
    node.job("victim", "ada", 1, 99).thread().pinned(0).runs(0.5, 0.5);
    node.job("early", "bob", 1, 15).thread().pinned(0).runs(0.5);
    node.job("late", "eve", 15, 99).thread().pinned(0).runs(0.5);
    play(0, 40, node);

    assertThat(neighbours(run("victim")))
        .extracting(Neighbour::job)
        .containsExactlyInAnyOrder("early", "late");
  }

  private static List<Neighbour> neighbours(Run run) {
    return run.findings().stream().flatMap(finding -> finding.neighbours().stream()).toList();
  }

  private String page(String id) {
    return new String(new RunPage(List.of(run(id)), "job=" + id, null).bytes(), UTF_8);
  }

  /** On 21 nodes of 1,000 threads, of which those on n11 wait. */
  private void playWideJob() {
    var nodes = new ArrayList<SimulatedNode>();
    for (int number = 10; number <= 30; number++) {
      double waits = number == 11 ? 0.125 : 0;
      nodes.add(new SimulatedNode("n" + number, 1000));
      nodes
          .getLast()
          .job("wide", "ada", 1, 99)
          .process(100, 1, "solver", number)
          .threads(1000, (thread, index) -> thread.pinned(index).runs(1, waits));
    }
    play(1, 5, nodes.toArray(SimulatedNode[]::new));
  }

  /** A replica without partitions, which notes the stays that it asks the other for. */
  private Jobs notingLoads(List<List<String>> asked) {
    var idle = new Analysis(Thresholds.DEFAULTS, LOST_AFTER, new SimpleMeterRegistry());
    Consumer<Answer<?>> other =
        answer -> {
          if (answer.question() instanceof Question.JobsOnNodes load) {
            asked.add(load.keys());
          }
          answerOverTheWire(answer);
        };
    return jobsOn(new Replicas(idle, other, _ -> 1));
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
    assertThat(jobs.search(JobQuery.of("", 9, 2)))
        .isEqualTo(new JobPage(List.of(), 4, false, 9, 2, false));
    assertThat(ids("WOR")).containsExactly("worst");
    assertThat(ids("n2")).containsExactly("bad");
  }

  @Test
  void historyExpiresAndLeavesNothingBehind() throws IOException {
    play(0, 4, node("a").runs("j", "ada", 4, 4, 1, 3));
    upload(run("j"));

    driver.advanceWallClockTime(Duration.ofDays(30).minusMinutes(5));
    assertThat(ids("")).hasSize(2);
    driver.advanceWallClockTime(Duration.ofHours(2));
    now = BOOT.plus(Duration.ofDays(31));
    assertThat(ids("")).isEmpty();
    assertThat(jobs.run("j")).isEmpty();
    for (String store : List.of("nodes", "jobs", "reports")) {
      try (var entries = driver.<String, byte[]>getKeyValueStore(store).all()) {
        assertThat(entries).toIterable().as(store).allMatch(each -> each.key.startsWith("~owner"));
      }
    }
  }

  @Test
  void aRunIdNamesOneRunForGoodAndAnIdThePersonsOwn() {
    SimulatedNode node = node("a").runs("j", "ada", 4, 4, 1, 4).runs("j", "bob", 2, 2, 6, 20);
    play(0, 3, node);
    String link = run("j").job().permanentId();
    assertThat(row().job().permanentId()).isEqualTo(link).startsWith("j~");
    play(4, 8, node);

    assertThat(run("j").job().user()).isEqualTo("bob");
    assertThat(run(link).job().user()).isEqualTo("ada");
    viewer = new Viewer(false, "ada", Set.of());
    assertThat(run("j")).isEqualTo(run(link));
    assertThat(ids("")).containsExactly(link);
    viewer = new Viewer(false, "bob", Set.of());
    assertThat(jobs.run(link)).isEmpty();
  }

  @Test
  void anIdThatIsUsedOftenKeepsItsRunningJobWhole() {
    play(0, 1, node("a").runs("j", "ada", 1, 1, 0, 999));
    SimulatedNode busy = node("busy");
    IntStream.range(0, 110).forEach(i -> busy.runs("j", "bob", 1, 1, 2 * i + 1, 2 * i + 2));
    play(0, 222, busy);
    play(222, 223, node("b").runs("j", "ada", 1, 1, 222, 999));

    assertThat(ids("ada")).containsExactly("j");
    assertThat(run("j").nodes()).hasSize(2);
  }

  @Test
  void aJobWhoseLastNodeIsGoneIsLostAndItsFindingsClose() throws IOException {
    SimulatedNode survivor = node("a").runs("j", "ada", 4, 1, 1, 400);
    play(0, 15, survivor, node("failed").runs("j", "ada", 4, 1, 1, 999));
    for (int second = 16; second < 400; second += 2) {
      play(second, second + 1, survivor);
      pass(Duration.ofSeconds(2));
    }
    assertThat(row().job().state()).isEqualTo(Job.State.RUNNING);
    play(400, 402, survivor);
    output(Topic.STATUSES);

    pass(LOST_AFTER.plusSeconds(4));

    assertThat(row().job())
        .isEqualTo(run("j").job())
        .extracting(Job::state, Job::silentNodes)
        .containsExactly(Job.State.LOST, 1);
    assertThat(row().findings())
        .isEqualTo(run("j").findings())
        .isNotEmpty()
        .allMatch(finding -> finding.closedSeconds() != null);
    assertThat(JobStatus.parseFrom(output(Topic.STATUSES).getLast().value()).getLost()).isTrue();
  }

  @Test
  void anOutageLeavesNoTraceInAJob() {
    SimulatedNode node = node("a").runs("j", "ada", 4, 1, 1, 40);
    play(0, 15, node);
    pass(LOST_AFTER.plusSeconds(4));
    assertThat(row().job().state()).isEqualTo(Job.State.LOST);
    play(0, 15, node);

    play(16, 30, node);
    assertThat(row().job().state()).isEqualTo(Job.State.RUNNING);
    assertThat(row().findings()).singleElement().extracting(Finding::closedSeconds).isNull();
    play(31, 41, node);
    assertThat(row().job().state()).isEqualTo(Job.State.ENDED);
    assertThat(ids("")).containsExactly("j");
    WasteRow total = jobs.waste(new WasteQuery(Dimension.USER, null, 0, Long.MAX_VALUE, 9)).total();
    assertThat(total.cpuSeconds()).isEqualTo(39).isEqualTo(run("j").metrics().cpuSeconds());
  }

  @Test
  void lateFramesFillInAJobThatStaysLost() {
    play(0, 9, node("failed").runs("j", "ada", 1, 1, 1, 999));
    pass(LOST_AFTER.plusSeconds(4));
    SimulatedNode late = node("late").runs("j", "ada", 2, 2, 1, 9);
    play(400, 400, late);
    play(1, 10, late);

    assertThat(row().job().state()).isEqualTo(Job.State.LOST);
    assertThat(row().metrics().cpuSeconds()).isEqualTo(8 + 2 * 8);
  }

  @Test
  void aPauseOfTheAnalysisIsNoSilence() {
    play(0, 9, node("a").runs("j", "ada", 1, 1, 1, 999));
    pass(Duration.ofSeconds(20));

    driver.advanceWallClockTime(Duration.ofHours(1));

    assertThat(row().job().state()).isEqualTo(Job.State.RUNNING);
  }

  @Test
  void framesThatChangeOnlyFiguresSendNoRecord() {
    play(0, 60, node("a").runs("j", "ada", 4, 4, 1, 50));
    history.catchUp();

    String runId = run("j").job().runId();
    assertThat(history.records)
        .extracting(TestRecord::key, record -> record.value() != null)
        .containsExactly(
            tuple(runId + "/running", true), tuple(runId, true), tuple(runId + "/running", false));
  }

  @Test
  void anArraysElementOpensByTheIdThatSlurmPrints() {
    var frame = node("a").runs("4714", "ada", 1, 1, 0, 9).frame(1).toBuilder();
    frame.getJobsBuilder(0).getDetailsBuilder().setArrayId("4711").setArrayIndex("3");
    send(Topic.FRAMES, "a", Frames.encode(frame.build()), 1);

    assertThat(run("4711_3").job().id()).isEqualTo("4714");
    assertThat(jobs.run("4711_4")).isEmpty();
    viewer = new Viewer(false, "bob", Set.of());
    assertThat(jobs.run("4711_3")).isEmpty();
  }

  @Test
  void anUploadIsListedForItsUploadersWithTheFiguresOfItsFile() throws IOException {
    play(0, 15, node("a").runs("j", "eve", 4, 1, 1, 14));
    // Without its threads, it cannot be measured a second time.
    Run saved = run("j").withNodes(List.of());
    String id = uploadAs("ada", saved).jobId(0);
    uploadAs("bob", saved);

    for (String user : List.of("ada", "bob")) {
      viewer = new Viewer(false, user, Set.of());
      assertThat(ids("nbody")).containsExactly(id);
      assertThat(row().metrics()).isEqualTo(saved.metrics()).isEqualTo(run(id).metrics());
      assertThat(row().findings()).isNotEmpty().isEqualTo(run(id).findings());
      assertThat(row().job())
          .isEqualTo(run(id).job())
          .extracting(Job::user, Job::file)
          .containsExactly("ada", "nbody.zip");
    }
    viewer = new Viewer(false, "eve", Set.of());
    assertThat(ids("")).containsExactly("j");
  }

  @Test
  void anUploadOfAnySizeIsListed() throws IOException {
    play(0, 15, node("a").runs("j", "ada", 4, 1, 1, 14));
    Run saved = run("j").withName("n".repeat(1 << 20));

    String id =
        upload(saved.withFindings(Collections.nCopies(5000, saved.findings().getFirst()))).jobId(0);

    assertThat(ids("nbody")).containsExactly(id);
    assertThat(run(id).findings()).hasSize(5000);
  }

  @Test
  void aPageOfTheListReadsBackFromItsJson() {
    play(0, 15, node("a").runs("j", "ada", 4, 1, 1, 99));
    JobPage page = jobs.search(JobQuery.of("", 0, 9));
    byte[] json = JsonWriter.bytes(page);

    assertThat(json).asString(UTF_8).startsWith("{\"jobs\":[{\"id\":\"j\",\"run_id\":\"j~");
    assertThat(JsonReader.read("list", json, JobPage.class)).isEqualTo(page);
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
      assertThat(page.jobs()).extracting(row -> row.job().id()).containsExactly("hers");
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
    assertThat(half.search(JobQuery.of("", 0, 9)).total()).isOne();
    assertThatThrownBy(() -> half.run("elsewhere"))
        .isInstanceOfSatisfying(
            WebApplicationException.class,
            refusal -> assertThat(refusal.getResponse().getHeaders()).containsKey("Retry-After"));
  }

  @Test
  void aSlurmJobHasItsStepsCoresAndBusiestNodeInTheHistory() {
    SimulatedNode[] nodes = {node("a"), node("b")};
    for (int rank = 0; rank < 2; rank++) {
      nodes[rank]
          .job("7", "ada", 1, 20)
          .under(Scheduler.SLURM)
          .with(job -> job.setAllocation("0"))
          .process(100, 1, "solver", rank, "SLURM_STEP_ID=3")
          .thread()
          .pinned(0)
          .runs(rank == 0 ? 0.3 : 1);
    }
    play(0, 22, nodes);

    assertThat(ids("step:3 cores:2 busiest:b")).containsExactly("7");
    assertThat(row().job()).isEqualTo(run("7").job());
    assertThat(run("7").job().steps()).containsExactly("solver, step 3");
  }

  @Test
  void nodesAreListedThroughAnotherReplicaAndWithoutOneThatIsAway() {
    play(0, 4, node("cn10").runs("j", "ada", 4, 4, 0, 9), node("cn2"), node("cn1"));
    var idle = new Analysis(Thresholds.DEFAULTS, LOST_AFTER, new SimpleMeterRegistry());
    var query = new NodeQuery("", false, "", "", 9);
    long time = BOOT.plusSeconds(5).toEpochMilli();

    NodeList list =
        new Nodes(new Replicas(idle, this::answerOverTheWire, _ -> 1), LOST_AFTER)
            .list(query, time);
    assertThat(list.whole()).isTrue();
    assertThat(list.rows()).extracting(NodeRow::name).containsExactly("cn1", "cn2", "cn10");
    assertThat(list.rows().getLast()).extracting(NodeRow::jobs, NodeRow::pus).containsExactly(1, 8);
    assertThat(new Nodes(new Replicas(analysis, _ -> {}, _ -> 2), LOST_AFTER).list(query, time))
        .extracting(NodeList::rows, NodeList::whole)
        .containsExactly(list.rows(), false);
  }

  private Jobs jobsOn(Replicas replicas) {
    return new Jobs(replicas, history.history, () -> viewer, () -> now);
  }

  private Jobs withoutPartitions() {
    var idle = new Analysis(Thresholds.DEFAULTS, LOST_AFTER, new SimpleMeterRegistry());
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
    return uploadAs("", runs);
  }

  private UploadId uploadAs(String user, Run... runs) throws IOException {
    UploadId id = UploadId.of(PackedRuns.pack("upload", List.of(runs)));
    byte[] event =
        PackedRuns.pack(
            "upload", Stream.of(runs).map(run -> id.withOrigin(run, "nbody.zip", user)).toList());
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

  private void pass(Duration time) {
    for (long second = 0; second < time.toSeconds(); second += 2) {
      driver.advanceWallClockTime(Duration.ofSeconds(2));
    }
  }

  private ListedJob row() {
    pass(Duration.ofSeconds(2));
    return jobs.search(JobQuery.of("", 0, 1)).jobs().getFirst();
  }

  private Run run(String id) {
    return jobs.run(id).orElseThrow();
  }

  private List<String> ids(String text) {
    return ids(JobQuery.of(text, 0, 100));
  }

  private List<String> ids(JobQuery query) {
    pass(Duration.ofSeconds(4));
    return jobs.search(query).jobs().stream().map(row -> row.job().id()).toList();
  }
}
