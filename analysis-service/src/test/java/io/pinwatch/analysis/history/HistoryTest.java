package io.pinwatch.analysis.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pinwatch.analysis.jobs.Parameters;
import io.pinwatch.history.Dimension;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.SlowNode;
import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.MetricsRecord;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Records in, and lists and totals out, on both databases. */
@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgresql"})
class HistoryTest {
  private static final TestDatabases DATABASES = new TestDatabases();
  private static final long HOUR = 3_600_000;
  private static final long DAY = 24 * HOUR;
  private static final long NOON = Instant.parse("2026-03-10T12:00:00Z").toEpochMilli();
  private static final Retention RETENTION =
      new Retention(Duration.ofDays(30), Duration.ofDays(731));

  @Parameter String kind;
  @TempDir Path folder;

  private Database database;
  private HistoryWriter writer;
  private History history;
  private Viewer viewer = Viewer.OPERATOR;
  private long now = NOON;
  private long offset;

  @BeforeEach
  void open() throws Exception {
    database = kind.equals("sqlite") ? TestDatabases.sqlite(folder) : DATABASES.postgres();
    writer = new HistoryWriter(database, RETENTION, "topic");
    history = new History(database, RETENTION, () -> Instant.ofEpochMilli(now), () -> false);
    offset = 0;
  }

  @AfterAll
  static void stop() throws Exception {
    DATABASES.close();
  }

  @Test
  void everyWordIsFoundInAnyPartOfAnyField() throws SQLException {
    var array =
        job("4714", "ada", NOON, 0)
            .setProgram("lmp_MPI")
            .setDetails(
                JobDetails.newBuilder()
                    .setName("Melt-Änderung")
                    .setAccount("physics")
                    .setPartition("gpu")
                    .setArrayId("4711")
                    .setArrayIndex("3"));
    var pod =
        job("web-5d", "", NOON, 0).setDetails(JobDetails.newBuilder().setWorkload("frontend"));
    pod.getJobBuilder().setNamespace("shop");
    write(
        record(array, "node07", "node08"),
        record(pod, "k1"),
        record(job("100%", "bob", NOON, 5), "node1"));

    for (String words :
        List.of("471", "4711_3", "LT-ÄND", "physics", "gp", "p_m", "ada  node08 melt")) {
      assertThat(ids("q", words)).as(words).containsExactly("4714");
    }
    assertThat(ids("q", "front shop")).containsExactly("web-5d");
    assertThat(ids("q", "%")).containsExactly("100%");
    for (String words : List.of("ada bob", "4_14", "\"", "melt*", "' OR 1", "narrow", "\0", "!")) {
      assertThat(ids("q", words)).as(words).isEmpty();
    }
    assertThat(ids("job", "71")).containsExactly("4714");
    assertThat(ids("job", "ada")).isEmpty();
    assertThat(ids("user", "shop")).containsExactly("web-5d");
    assertThat(ids("account", "physics")).containsExactly("4714");
    assertThat(ids("account", "ada")).isEmpty();
    assertThat(ids("node", "node0")).isEmpty();
    assertThat(ids("node", "k1")).containsExactly("web-5d");
    assertThat(ids("cause", "narrow-mask")).containsExactly("100%");
    assertThat(history.arrayElement("4711_3", viewer).orElseThrow().id()).isEqualTo("4714");
    assertThat(history.arrayElement("711_3", viewer)).isEmpty();

    write(record(array.setProgram("gmx"), "node07"));
    assertThat(ids("q", "lmp")).isEmpty();
    assertThat(ids("q", "gmx")).containsExactly("4714");
  }

  @Test
  void jobsAgeThroughTheListAndTheirTotalsOutlastThem() throws SQLException {
    write(
        record(job("running", "ada", NOON, 1).setEnded(false)),
        record(job("today", "ada", NOON, 2)),
        record(job("lost", "ada", NOON - HOUR, 3).setLost(true)),
        record(job("old", "ada", NOON - 3 * DAY, 9)));
    assertThat(ids()).containsExactly("running", "lost", "today", "old");
    assertThat(ids("state", "ended")).containsExactly("today", "old");
    assertThat(ids("state", "lost")).containsExactly("lost");
    assertThat(ids("state", "running", "q", "ada")).containsExactly("running");
    assertThat(ids("since", "30m")).containsExactly("running", "today");
    assertThat(ids("until", "2026-03-08")).containsExactly("old");

    passTo(NOON + 2 * DAY);
    assertThat(ids()).containsExactly("running", "old", "lost", "today");
    passTo(NOON + 28 * DAY);
    assertThat(ids("q", "ada")).containsExactly("running", "lost", "today");
    passTo(NOON + 38 * DAY);
    assertThat(ids()).isEmpty();
    assertThat(rows("job") + rows("job_record")).isZero();
    assertThat(waste("since", "104w").total().wastedCoreSeconds()).isEqualTo(15);
    passTo(NOON + 732 * DAY);
    assertThat(rows("daily_total")).isZero();
  }

  @Test
  void aRebuildKeepsOldRowsUntilItHasReadPastThem() throws SQLException {
    JobRecord old = record(job("old", "ada", NOON, 7));
    now = NOON + 90 * DAY;
    writer.write(Map.of(), List.of(new TopicRecord(0, 0, NOON, old)), now);
    writer.tidy(now, NOON);
    writer.write(Map.of(0, 1L), List.of(new TopicRecord(0, 1, NOON, old)), now);

    assertThat(ids()).isEmpty();
    assertThat(waste("since", "100d").total())
        .isEqualTo(new WasteRow(null, 1, 7200.0, 3600.0, null, 7));
  }

  @Test
  void aLongListIsInExactOrderAndItsCountStops() throws SQLException {
    int count = JobSearch.MOST_COUNTED + 50;
    for (List<Integer> some :
        IntStream.range(0, count).boxed().gather(Gatherers.windowFixed(2000)).toList()) {
      write(
          some.stream()
              .map(i -> record(job("j" + i, "ada", NOON, i * 7 % count)))
              .toArray(JobRecord[]::new));
    }

    for (String words : List.of("", "ada")) {
      JobPage first = list("q", words, "limit", "3");
      assertThat(first.jobs())
          .extracting(ListedJob::wastedCoreSeconds)
          .containsExactly(count - 1.0, count - 2.0, count - 3.0);
      assertThat(first)
          .extracting(JobPage::total, JobPage::more)
          .containsExactly(JobSearch.MOST_COUNTED, true);
      JobPage last = list("q", words, "offset", "" + (count - 2));
      assertThat(last.jobs()).extracting(ListedJob::wastedCoreSeconds).containsExactly(1.0, 0.0);
      assertThat(last).extracting(JobPage::total, JobPage::more).containsExactly(count, false);
    }
  }

  @Test
  void peopleSeeAndCountOnlyTheirOwn() throws SQLException {
    var pod = job("pod", "ada", NOON, 4);
    pod.getJobBuilder().setNamespace("shop");
    var posing =
        job("posing", "eve", NOON, 8)
            .setDetails(
                JobDetails.newBuilder().setName("\nOUada\n").setAccount("\0" + "長".repeat(1000)));
    JobRecord upload =
        JobRecord.newBuilder()
            .setStatus(job("upload", "bob", NOON, 32).setUploaded(true))
            .addUploaders("bob")
            .addUploaders("ada")
            .build();
    write(
        record(job("hers", "ada", NOON, 1)),
        record(job("other", "Ada", NOON, 2)),
        record(pod),
        record(posing),
        record(job("nobody's", "", NOON, 16)),
        upload);

    assertThat(waste().total().wastedCoreSeconds()).isEqualTo(31);
    viewer = new Viewer(false, "ada", Set.of());
    assertThat(ids()).containsExactly("upload", "hers");
    assertThat(list("q", "pod").total()).isZero();
    assertThat(waste().rows())
        .extracting(WasteRow::key, WasteRow::wastedCoreSeconds)
        .containsExactly(tuple("ada", 1.0));
    viewer = new Viewer(false, "", Set.of("shop", "ada"));
    assertThat(ids()).containsExactly("pod");
    assertThat(waste().total().wastedCoreSeconds()).isEqualTo(4);
  }

  @Test
  void totalsAreGroupedAndDividedAmongDaysAndNodes() throws SQLException {
    var overnight =
        job("1", "ada", NOON - 11 * HOUR - 1, 600)
            .setStartedAt(NOON - 14 * HOUR)
            .setDetails(JobDetails.newBuilder().setAccount("physics"));
    write(
        record(overnight, "a", "b"),
        record(
            job("2", "bob", NOON, 0).setDetails(JobDetails.newBuilder().setAccount("biology")),
            "b"),
        record(job("3", "bob", NOON, 30), "c"));

    WasteReport report = waste("by", "account");
    assertThat(report.rows())
        .containsExactly(
            new WasteRow("physics", 1, 7200.0, 3600.0, null, 600),
            new WasteRow("biology", 1, 7200.0, 3600.0, null, 0));
    assertThat(report.total()).isEqualTo(new WasteRow(null, 3, 21600.0, 10800.0, null, 630));
    assertThat(report.days())
        .extracting(WasteRow::key, WasteRow::jobs, WasteRow::wastedCoreSeconds)
        .containsExactly(tuple("2026-03-09", 1L, 400.0), tuple("2026-03-10", 3L, 230.0));
    assertThat(waste("by", "node").rows())
        .extracting(WasteRow::key, WasteRow::jobs, WasteRow::wastedCoreSeconds)
        .containsExactly(tuple("b", 2L, 300.0), tuple("a", 1L, 300.0), tuple("c", 1L, 30.0));
    assertThat(waste("by", "cause").rows())
        .containsExactly(new WasteRow("narrow-mask", 2, 14400.0, 7200.0, null, 630));
    assertThat(waste("key", "ada", "since", "2026-03-10").total())
        .isEqualTo(new WasteRow("ada", 1, 2400.0, 1200.0, null, 200));
    assertThat(waste("until", "2026-03-10").total().wastedCoreSeconds()).isEqualTo(400);
    assertThat(waste("limit", "1"))
        .extracting(WasteReport::more, each -> each.rows().size())
        .containsExactly(true, 1);
    assertThat(waste("since", "2027-01-01").total())
        .isEqualTo(new WasteRow(null, 0, null, null, null, 0));
  }

  @Test
  void totalsDependOnTheNewestRecordsAlone() throws Exception {
    var random = new SplittableRandom(1);
    var all = new ArrayList<JobRecord>();
    var newest = new ArrayList<JobRecord>();
    for (int run = 0; run < 20; run++) {
      JobRecord last = JobRecord.getDefaultInstance();
      for (int revision = 1; revision <= 6; revision++) {
        JobStatus status =
            job(
                    "j" + run,
                    "u" + run % 3,
                    NOON - (6 - revision) * 9L * HOUR,
                    random.nextDouble(1000))
                .setStartedAt(NOON - 3 * DAY)
                .setProgram("p" + random.nextInt(2))
                .build();
        last =
            record(status.toBuilder(), "a", "b" + random.nextInt(2), "c").toBuilder()
                .setRevision(revision)
                .setUsage(DailyUsages.after(last, status))
                .build();
        all.addAll(List.of(last, last));
      }
      newest.add(last);
    }
    Collections.shuffle(all, random);
    for (List<JobRecord> some : all.stream().gather(Gatherers.windowFixed(17)).toList()) {
      write(some.toArray(JobRecord[]::new));
    }
    List<WasteReport> afterAll = allTotals();

    open();
    write(newest.toArray(JobRecord[]::new));
    assertThat(afterAll).isEqualTo(allTotals());
    assertThat(waste().total().jobs()).isEqualTo(20);
    assertThat(waste().total().wastedCoreSeconds())
        .isCloseTo(
            newest.stream()
                .mapToDouble(run -> JobStatuses.wastedCoreSeconds(run.getStatus()))
                .sum(),
            org.assertj.core.data.Offset.offset(0.01));
  }

  @Test
  void eachRecordIsAppliedOnceAndNoneIsSkipped() throws SQLException {
    var running = new TopicRecord(0, 0, NOON, record(job("j", "ada", NOON, 1).setEnded(false)));
    var lost = new TopicRecord(0, 1, NOON, record(job("j", "ada", NOON, 1).setLost(true)));

    // The reader is ahead of a database that has lost its rows.
    assertThat(writer.write(Map.of(0, 1L), List.of(lost), now)).isEmpty();
    assertThat(
            writer.write(Map.of(), List.of(running, lost, new TopicRecord(0, 5, NOON, null)), now))
        .isEqualTo(Map.of(0, 6L));
    // A second replica comes to a record later.
    assertThat(writer.write(Map.of(), List.of(running), now)).isEqualTo(Map.of(0, 6L));

    // A replica wakes from a pause, and repeats what it knew.
    writer.write(Map.of(), List.of(new TopicRecord(1, 0, NOON, running.record())), now);

    assertThat(ids("state", "lost")).containsExactly("j");
    assertThat(writer.rewind(Map.of(0, 2L, 1, 9L))).isEqualTo(Map.of(0, 2L, 1, 1L));
    assertThat(new HistoryWriter(database, RETENTION, "made anew").write(Map.of(), List.of(), now))
        .isEmpty();
  }

  @Test
  void aWordWithAFieldMatchesAWholeValue() throws SQLException {
    write(
        record(job("a", "ada", NOON, 2).setGrantedCores(128).addSteps("mesher, step 1"), "cn1"),
        record(job("b", "ada", NOON, 1).setGrantedCores(12).addSteps("solver, step 10"), "cn10"));

    assertThat(ids("q", "cn1")).containsExactly("a", "b");
    for (String words : List.of("node:cn1", "ada Node:CN1", "cores:128", "step:1", "mesher")) {
      assertThat(ids("q", words)).as(words).containsExactly("a");
    }
    for (String words : List.of("128", "cores:1", "user:ad", "other:cn1", "node:")) {
      assertThat(ids("q", words)).as(words).isEmpty();
    }
  }

  @Test
  void aNodeIsSlowOnlyWhenChanceDoesNotExplainIt() throws SQLException {
    String[] nodes = {"a", "b", "c", "d", "e"};
    for (int i = 0; i < 40; i++) {
      write(record(uneven("pair" + i, i < 24 ? "x" : "y"), "x", "y"));
    }
    write(
        record(uneven("1", "c"), nodes),
        record(uneven("2", "c"), nodes),
        record(uneven("3", "a"), nodes));
    assertThat(history.slowNodes(viewer)).isEmpty();

    write(record(uneven("3", "c"), nodes));
    write(record(uneven("3", "c"), nodes));
    assertThat(history.slowNodes(viewer)).containsExactly(new SlowNode("c", 3, 3, 0.6));
    assertThat(ids("q", "busiest:c")).containsExactly("1", "2", "3");
    assertThat(history.slowNodes(new Viewer(false, "ada", Set.of()))).isEmpty();

    passTo(NOON + 31 * DAY);
    assertThat(rows("uneven_node")).isZero();
  }

  private static JobStatus.Builder uneven(String id, String busiest) {
    var status = job(id, "ada", NOON, 1);
    status.getFindingsBuilder(0).setCause("nodes").setBusiestNode(busiest);
    return status;
  }

  @Test
  void earlierRunsAreTheOwnersFinishedRunsOfTheSameJob() throws SQLException {
    write(
        melt("now", "ada", 1, "melt", "3"),
        melt("later", "ada", 0, "melt", "3"),
        melt("before", "ada", 2, "melt", "3"),
        melt("first", "ada", 3, "melt", "3"),
        melt("bobs", "bob", 2, "melt", "3"),
        melt("renamed", "ada", 2, "melt2", "3"),
        melt("sibling", "ada", 2, "melt", "13"));

    assertThat(history.earlierRuns("now~1", viewer).orElseThrow().earlier())
        .extracting(run -> run.job().id())
        .containsExactly("before", "first");
    assertThat(history.earlierRuns("now~1", new Viewer(false, "ada", Set.of()))).isPresent();
    assertThat(history.earlierRuns("now~1", new Viewer(false, "bob", Set.of()))).isEmpty();
    assertThat(history.earlierRuns("unknown", viewer)).isEmpty();
  }

  private static JobRecord melt(String id, String user, int daysAgo, String name, String index) {
    return record(
        job(id, user, NOON - daysAgo * DAY, daysAgo)
            .setProgram("lmp")
            .setDetails(
                JobDetails.newBuilder()
                    .setName(name)
                    .setArrayId("7" + daysAgo)
                    .setArrayIndex(index)));
  }

  /** It ran for an hour on two cores, and kept one busy. */
  private static JobStatus.Builder job(String id, String user, long endedAt, double waste) {
    var status =
        JobStatus.newBuilder()
            .setId(id)
            .setRunId(id + "~1")
            .setJob(JobIdentity.newBuilder().setId(id).setUser(user))
            .setEnded(true)
            .setStartedAt(endedAt - HOUR)
            .setSampledAt(endedAt)
            .setMetrics(
                MetricsRecord.newBuilder()
                    .putValues("cpu_seconds", 3600)
                    .putValues("allocatedCoreSeconds", 7200));
    if (waste > 0) {
      status
          .addFindingsBuilder()
          .setCause("narrow-mask")
          .setSeverity("warning")
          .setWastedCoreSeconds(waste);
    }
    return status;
  }

  private static JobRecord record(JobStatus.Builder status, String... nodes) {
    var record =
        JobRecord.newBuilder()
            .setStatus(status)
            .setUsage(DailyUsages.after(JobRecord.getDefaultInstance(), status.build()));
    Stream.of(nodes).forEach(node -> record.addNodesBuilder().setName(node).setCoreSeconds(1));
    return record.build();
  }

  private void write(JobRecord... records) throws SQLException {
    writer.write(
        Map.of(0, offset),
        Stream.of(records).map(record -> new TopicRecord(0, offset++, now, record)).toList(),
        now);
  }

  private void passTo(long time) throws SQLException {
    now = time;
    writer.tidy(now, now);
  }

  private long rows(String table) throws SQLException {
    return database
        .read(connection -> Sql.of("SELECT count(*) FROM " + table).numbers(connection))
        .getFirst();
  }

  private List<WasteReport> allTotals() throws SQLException {
    var reports = new ArrayList<WasteReport>();
    for (Dimension by : Dimension.values()) {
      reports.add(waste("by", by.id()));
    }
    return reports;
  }

  private WasteReport waste(String... query) throws SQLException {
    return history.waste(parameters(query).wasteQuery(), viewer);
  }

  private JobPage list(String... query) throws SQLException {
    return history.search(parameters(query).jobQuery(100), viewer);
  }

  private List<String> ids(String... query) throws SQLException {
    return list(query).jobs().stream().map(row -> row.job().id()).toList();
  }

  private Parameters parameters(String... namesAndValues) {
    var given = new HashMap<String, List<String>>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      given.put(namesAndValues[i], List.of(namesAndValues[i + 1]));
    }
    return new Parameters(given, now);
  }
}
