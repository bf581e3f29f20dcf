package io.pinwatch.analysis.jobs;

import static io.pinwatch.testing.StoredFormats.RELEASES;
import static io.pinwatch.testing.StoredFormats.SECONDS;
import static io.pinwatch.testing.StoredFormats.assertWhole;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.NewerFormatException;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.measure.MetricsCalculator;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.topics.Envelope;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.testing.SampleNode;
import io.pinwatch.testing.StoredFormats;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Every release's topics and stores. A file has one record a line, with its bytes in Base64. */
class StoredStateTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:20Z");
  private static final UploadId UPLOAD = new UploadId("report-0123456789abcdef");
  private static final List<String> STORES = List.of("nodes", "jobs", "reports");
  private static final ObjectMapper JSON = new ObjectMapper();

  @SuppressWarnings("ArrayRecordComponent") // Jackson writes them as Base64.
  record Line(String key, Map<String, byte[]> headers, byte[] value) {
    static Line of(String key, Headers headers, byte[] value) {
      var byName = new TreeMap<String, byte[]>();
      headers.forEach(header -> byName.put(header.key(), header.value()));
      return new Line(key, byName, value);
    }

    Headers kafkaHeaders() {
      var all = new RecordHeaders();
      headers.forEach(all::add);
      return all;
    }
  }

  @TempDir Path state;
  private final Analysis analysis =
      new Analysis(Thresholds.DEFAULTS, Duration.ofMinutes(5), new SimpleMeterRegistry());
  private TestHistory history;
  private Jobs jobs;
  private TopologyTestDriver driver;

  private void start() {
    var settings = new Properties();
    settings.putAll(Map.of("state.dir", state.toString(), "application.id", "analysis"));
    driver =
        new TopologyTestDriver(analysis.topology(Topic::name, Duration.ofDays(30)), settings, NOW);
    history = new TestHistory(state, () -> driver, InstantSource.fixed(NOW));
    jobs =
        new Jobs(
            new Replicas(analysis, _ -> {}, _ -> 1),
            history.history,
            () -> Viewer.OPERATOR,
            InstantSource.fixed(NOW));
  }

  @AfterEach
  void stop() {
    if (driver != null) {
      driver.close();
    }
  }

  @Test
  @EnabledIfSystemProperty(named = StoredFormats.TO_WRITE, matches = ".+")
  void write() throws IOException {
    start();
    var frames = new ArrayList<Line>();
    for (int second = 1; second <= SECONDS; second++) {
      frames.add(frame(second));
    }
    send(Topic.FRAMES, frames);
    save(file(Topic.FRAMES), frames);
    byte[] upload = PackedRuns.pack("upload", List.of(jobs.run("sample").orElseThrow()));
    List<Line> reports = List.of(line(UPLOAD.text(), upload, SECONDS));
    send(Topic.REPORTS, reports);
    save(file(Topic.REPORTS), reports);
    send(Topic.FRAMES, List.of(line("test/n2", "junk".getBytes(UTF_8), SECONDS)));
    for (Topic topic :
        List.of(Topic.SUMMARIES, Topic.STATUSES, Topic.JOB_RECORDS, Topic.DEAD_LETTERS)) {
      save(file(topic), output(topic));
    }
    for (String store : STORES) {
      var lines = new ArrayList<Line>();
      try (var entries = driver.<String, byte[]>getKeyValueStore(store).all()) {
        entries.forEachRemaining(entry -> lines.add(new Line(entry.key, Map.of(), entry.value)));
      }
      save("stores/" + store, lines);
    }
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void framesAndReportsBecomeJobs(Path release) throws IOException {
    start();
    send(Topic.FRAMES, load(release, file(Topic.FRAMES)));
    send(Topic.REPORTS, load(release, file(Topic.REPORTS)));

    assertWhole(jobs.run("sample").orElseThrow());
    assertWhole(jobs.run(UPLOAD.jobId(0)).orElseThrow());
    assertThat(output(Topic.DEAD_LETTERS)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void summariesBecomeAJob(Path release) throws IOException {
    start();
    List<Line> summaries = load(release, file(Topic.SUMMARIES));
    send(Topic.SUMMARIES, summaries);

    driver.advanceWallClockTime(Duration.ofSeconds(2));
    StoredFormats.assertTotals(jobs.search(JobQuery.of("", 0, 1)).jobs().getFirst().metrics());
    for (Line summary : summaries) {
      StoredFormats.assertAllFieldsKnown(NodeSummary.parseFrom(summary.value()));
    }
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void statusesAndDeadLettersOpen(Path release) throws IOException {
    List<Line> statuses = load(release, file(Topic.STATUSES));
    JobStatus last = JobStatus.getDefaultInstance();
    for (Line line : statuses) {
      JobStatus status = JobStatus.parseFrom(line.value());
      assertThat(Envelope.of(line.kafkaHeaders()).parts()).isOne();
      StoredFormats.assertAllFieldsKnown(status);
      last = status.getId().equals("sample") && !status.hasSnapshot() ? status : last;
    }
    StoredFormats.assertTotals(MetricsCalculator.of(last.getWhole()));
    assertThat(last.getFindingsList())
        .extracting(finding -> Finding.of(finding).kind())
        .contains(Kind.OVERSUBSCRIPTION);

    Line dead = load(release, file(Topic.DEAD_LETTERS)).getFirst();
    assertThat(Envelope.of(dead.kafkaHeaders()).time()).isEqualTo(NOW.toEpochMilli());
    assertThat(dead.headers().get("reason")).asString(UTF_8).contains("bad frame");
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void theStoresHoldTheirJobsAndGoOnCounting(Path release) throws Exception {
    for (String store : STORES) {
      restore(store, load(release, "stores/" + store));
    }
    start();

    assertWhole(jobs.run("sample").orElseThrow());
    assertWhole(jobs.run(UPLOAD.jobId(0)).orElseThrow());
    assertThat(analysis.nodesHeardSince(0)).hasSize(1);
    driver.advanceWallClockTime(Duration.ofSeconds(2));
    assertThat(jobs.search(JobQuery.of("n1", 0, 9)).jobs())
        .hasSize(2)
        .allSatisfy(row -> StoredFormats.assertTotals(row.metrics()));
    send(Topic.FRAMES, List.of(frame(SECONDS), frame(SECONDS + 1)));
    assertThat(jobs.search(JobQuery.of("", 0, 9)).total()).isEqualTo(2);
    assertThat(jobs.run("sample").orElseThrow().metrics().waitSeconds()).isEqualTo(20);
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void aNewerStoreStopsTheAnalysis(Path release) throws Exception {
    List<Line> entries = load(release, "stores/jobs");
    entries.stream().filter(line -> line.value().length > 0).forEach(line -> line.value()[0] = 99);
    restore("jobs", entries);

    assertThatThrownBy(this::start).hasStackTraceContaining("format 99");
    assertThatThrownBy(() -> JobOnNode.parse(new byte[] {99}))
        .isInstanceOf(NewerFormatException.class);
  }

  /** A dead letter would be lost for good, where the topic keeps a record until the upgrade. */
  @Test
  void aNewerRecordStopsTheAnalysis() throws IOException {
    Line envelope = frame(1);
    envelope.headers().get("pinwatch")[0] = 99;
    Line frame = frame(1);
    frame.value()[2] = 99;
    var report = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(report)) {
      gzip.write("{\"format_version\":99}".getBytes(UTF_8));
    }

    start();
    assertStops(Topic.SUMMARIES, envelope);
    assertStops(Topic.FRAMES, frame);
    assertStops(Topic.REPORTS, line(UPLOAD.text(), report.toByteArray(), 1));
  }

  private void assertStops(Topic topic, Line newer) {
    assertThatThrownBy(() -> send(topic, List.of(newer)))
        .hasStackTraceContaining("format 99 from a newer Pinwatch");
    assertThat(output(Topic.DEAD_LETTERS)).isEmpty();
  }

  private static Line frame(int second) {
    return line("test/n1", Frames.encode(SampleNode.frame(second)), second);
  }

  private static Line line(String key, byte[] value, int second) {
    long time = NOW.plusSeconds(second - SECONDS).toEpochMilli();
    return Line.of(key, new Envelope(time, 0, 0, 1).toHeaders(), value);
  }

  private void send(Topic topic, List<Line> lines) {
    var input =
        driver.createInputTopic(topic.name(), new StringSerializer(), new ByteArraySerializer());
    lines.forEach(
        line -> input.pipeInput(new TestRecord<>(line.key(), line.value(), line.kafkaHeaders())));
  }

  private List<Line> output(Topic topic) {
    return driver
        .createOutputTopic(topic.name(), new StringDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList()
        .stream()
        .map(record -> Line.of(record.key(), record.headers(), record.value()))
        .toList();
  }

  /** Leaves the entries where Kafka Streams would, from their changelog. */
  private void restore(String store, List<Line> entries) throws IOException, RocksDBException {
    Path folder = Files.createDirectories(state.resolve("analysis/0_0/rocksdb/" + store));
    try (RocksDB database = RocksDB.open(folder.toString())) {
      for (Line entry : entries) {
        database.put(entry.key().getBytes(UTF_8), entry.value());
      }
    }
  }

  private static String file(Topic topic) {
    return "topics/" + topic.name().toLowerCase(Locale.ROOT);
  }

  private static void save(String name, List<Line> lines) throws IOException {
    Path file = StoredFormats.toWrite(name + ".jsonl");
    Files.createDirectories(file.getParent());
    JSON.writer().withRootValueSeparator("\n").writeValues(file.toFile()).writeAll(lines).close();
  }

  private static List<Line> load(Path release, String name) throws IOException {
    Path file = release.resolve(name + ".jsonl");
    return JSON.readerFor(Line.class).<Line>readValues(file.toFile()).readAll();
  }
}
