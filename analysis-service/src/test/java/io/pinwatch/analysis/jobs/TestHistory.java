package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.history.Database;
import io.pinwatch.analysis.history.History;
import io.pinwatch.analysis.history.HistoryWriter;
import io.pinwatch.analysis.history.Retention;
import io.pinwatch.analysis.history.TestDatabases;
import io.pinwatch.analysis.history.TopicRecord;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.wire.JobRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;

/** An embedded history that takes a test driver's job records before each query. */
final class TestHistory {
  private static final Retention RETENTION =
      new Retention(Duration.ofDays(30), Duration.ofDays(731));

  final History history;

  /** Every record so far. */
  final List<TestRecord<String, byte[]>> records = new ArrayList<>();

  private final HistoryWriter writer;
  private final Supplier<TopologyTestDriver> driver;
  private final InstantSource clock;

  TestHistory(Path folder, Supplier<TopologyTestDriver> driver, InstantSource clock) {
    Database database = TestDatabases.sqlite(folder);
    this.writer = new HistoryWriter(database, RETENTION, "topic");
    this.driver = driver;
    this.clock = clock;
    this.history =
        new History(
            database,
            RETENTION,
            clock,
            () -> {
              catchUp();
              return false;
            });
  }

  void catchUp() {
    try {
      var read = new ArrayList<TopicRecord>();
      for (var record :
          driver
              .get()
              .createOutputTopic(
                  Topic.JOB_RECORDS.name(), new StringDeserializer(), new ByteArrayDeserializer())
              .readRecordsToList()) {
        read.add(
            new TopicRecord(
                0,
                records.size(),
                record.timestamp(),
                record.value() == null ? null : JobRecord.parseFrom(record.value())));
        records.add(record);
      }
      writer.write(Map.of(), read, clock.millis());
      writer.tidy(clock.millis(), clock.millis());
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
