package io.pinwatch.alert;

import com.google.protobuf.InvalidProtocolBufferException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.run.Finding;
import io.pinwatch.service.topics.Envelope;
import io.pinwatch.service.topics.Parts;
import io.pinwatch.wire.JobStatus;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Reads job statuses from Kafka, and keeps the active jobs up to date. */
@Singleton
@Identifier("statuses")
class StatusConsumer implements KafkaConsumerRebalanceListener {
  private static final Logger LOG = Logger.getLogger(StatusConsumer.class);
  private static final Duration LOOK_BACK = Duration.ofSeconds(30);
  private static final int MOST_WAITING_PARTS = 64;

  private final ActiveJobs activeJobs;
  private final Event<FindingOpened> openings;
  private final DeadLetters deadLetters;
  private final Counter unreadable;
  private final SequencedMap<String, byte[]> waiting = new LinkedHashMap<>();

  StatusConsumer(
      ActiveJobs activeJobs,
      Event<FindingOpened> openings,
      DeadLetters deadLetters,
      MeterRegistry meters) {
    this.deadLetters = deadLetters;
    this.activeJobs = activeJobs;
    this.openings = openings;
    this.unreadable =
        Counter.builder("pinwatch.alert.unreadable.statuses")
            .description("Job statuses that could not be read")
            .register(meters);
  }

  @Incoming("statuses")
  @NonBlocking
  void accept(ConsumerRecords<String, byte[]> records) {
    for (ConsumerRecord<String, byte[]> record : records) {
      try {
        accept(record);
      } catch (InvalidProtocolBufferException | RuntimeException e) {
        if (unreadable.count() == 0) {
          LOG.warnf(e, "A job status that cannot be read is a dead letter");
        }
        unreadable.increment();
        deadLetters.send(record, e);
      }
    }
  }

  private void accept(ConsumerRecord<String, byte[]> record) throws InvalidProtocolBufferException {
    Optional<byte[]> message =
        Parts.join(Envelope.of(record.headers()), record.value(), this::keep, waiting::remove);
    if (message.isPresent()) {
      JobStatus status = JobStatus.parseFrom(message.get());
      for (Finding opened :
          activeJobs.accept(status, record.partition(), System.currentTimeMillis())) {
        openings.fire(new FindingOpened(status.getId(), opened));
      }
    }
  }

  private void keep(String name, byte[] part) {
    waiting.put(name, part);
    if (waiting.size() > MOST_WAITING_PARTS) {
      waiting.pollFirstEntry();
    }
  }

  /**
   * Every running job repeats its whole status, so reading the last 30 s restores the state.
   * Kafka's own reset by duration stalls for half a minute on a partition that has been quiet.
   */
  @Override
  public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
    long from = System.currentTimeMillis() - LOOK_BACK.toMillis();
    Map<TopicPartition, Long> starts = new HashMap<>(consumer.endOffsets(partitions));
    consumer
        .offsetsForTimes(partitions.stream().collect(Collectors.toMap(each -> each, _ -> from)))
        .forEach(
            (partition, first) -> {
              if (first != null) {
                starts.put(partition, first.offset());
              }
            });
    starts.forEach(consumer::seek);
    if (!partitions.isEmpty()) {
      activeJobs.countTakeover();
    }
  }

  @Override
  public void onPartitionsRevoked(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
    activeJobs.forget(partitions.stream().map(TopicPartition::partition).toList());
  }
}
