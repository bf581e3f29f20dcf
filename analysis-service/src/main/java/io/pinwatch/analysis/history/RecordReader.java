package io.pinwatch.analysis.history;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.frame.NewerFormatException;
import io.pinwatch.service.topics.Envelope;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.service.topics.Topics;
import io.pinwatch.wire.JobRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads every partition of the topic of job records, from the offsets that it is told. */
final class RecordReader implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(RecordReader.class);
  private static final int BATCH = 2000;
  private static final Duration POLL = Duration.ofSeconds(2);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<TopicPartition> partitions;

  /** By partition: the offset after the last record that was handed out, and that record's time. */
  private final Map<Integer, Long> offsets = new HashMap<>();

  private final Map<Integer, Long> times = new HashMap<>();

  RecordReader(Topics topics) {
    String topic = topics.name(Topic.JOB_RECORDS);
    partitions =
        IntStream.range(0, topics.partitions(Topic.JOB_RECORDS))
            .mapToObj(number -> new TopicPartition(topic, number))
            .toList();
    var settings = new HashMap<>(topics.clientSettings());
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, BATCH);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) POLL.toMillis());
    consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.assign(partitions);
  }

  /** By partition, the first offset that was written at or after a time, or else the end. */
  Map<Integer, Long> offsetsAt(long time) {
    var found = new HashMap<Integer, Long>();
    consumer
        .endOffsets(partitions)
        .forEach((partition, end) -> found.put(partition.partition(), end));
    consumer
        .offsetsForTimes(partitions.stream().collect(Collectors.toMap(each -> each, _ -> time)))
        .forEach(
            (partition, first) -> {
              if (first != null) {
                found.put(partition.partition(), first.offset());
              }
            });
    return found;
  }

  /** A partition that is not named is read from its beginning. */
  void goOnFrom(Map<Integer, Long> wanted) {
    for (TopicPartition partition : partitions) {
      Long offset = wanted.getOrDefault(partition.partition(), 0L);
      if (!offset.equals(offsets.put(partition.partition(), offset))) {
        consumer.seek(partition, offset);
        times.remove(partition.partition());
      }
    }
  }

  List<TopicRecord> poll() {
    var records = new ArrayList<TopicRecord>();
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
      records.add(
          new TopicRecord(record.partition(), record.offset(), record.timestamp(), parse(record)));
      offsets.put(record.partition(), record.offset() + 1);
      times.put(record.partition(), record.timestamp());
    }
    return records;
  }

  private static @Nullable JobRecord parse(ConsumerRecord<byte[], byte[]> record) {
    if (record.value() == null) {
      return null;
    }
    try {
      if (Envelope.of(record.headers()).parts() == 1) {
        JobRecord parsed = JobRecord.parseFrom(record.value());
        if (!parsed.getStatus().getRunId().isEmpty()) {
          return parsed;
        }
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      if (NewerFormatException.isBehind(e)) {
        // The record waits in its topic for the release that can read it.
        throw new IllegalStateException(e.getMessage(), e);
      }
    }
    LOG.warnf(
        "The history passes over offset %d of %s-%d, which is not a job record",
        record.offset(), record.topic(), record.partition());
    return null;
  }

  /** How many records are left to read, where Kafka has said so. */
  long lag() {
    return partitions.stream()
        .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
        .sum();
  }

  /** Every record that was written before the returned time has been read. */
  long readUntil(long now) {
    return partitions.stream()
        .filter(partition -> consumer.currentLag(partition).orElse(1) > 0)
        .mapToLong(partition -> times.getOrDefault(partition.partition(), 0L))
        .min()
        .orElse(now);
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
