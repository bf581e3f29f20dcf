package io.pinwatch.ingest;

import io.pinwatch.ingest.Rejection.Reason;
import io.pinwatch.service.topics.Parts;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.service.topics.Topics;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.logging.Logger;

/** Writes to Kafka. Made at first use, since the routes are set up before the channel is. */
@ApplicationScoped
class RecordWriter {
  private static final Logger LOG = Logger.getLogger(RecordWriter.class);

  private final Emitter<ProducerRecord<String, byte[]>> emitter;
  private final Topics topics;
  private final Vertx vertx;
  private final AtomicLong warnedInMinute = new AtomicLong(Long.MIN_VALUE);

  RecordWriter(
      // BoundedBodyHandler limits what waits here, in bytes.
      @Channel("events") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
          Emitter<ProducerRecord<String, byte[]>> emitter,
      Topics topics,
      Vertx vertx) {
    this.emitter = emitter;
    this.topics = topics;
    this.vertx = vertx;
  }

  /** Succeeds once the brokers have acknowledged every part. */
  Future<?> write(Topic topic, String key, byte[] message, long time) {
    Context context = vertx.getOrCreateContext();
    var records = new ArrayList<ProducerRecord<String, byte[]>>();
    Parts.split(
        message,
        time,
        (headers, part) ->
            records.add(new ProducerRecord<>(topics.name(topic), null, key, part, headers)));
    // One after another, since a part that is retried could otherwise fall behind the last.
    Future<Void> acked = Future.succeededFuture();
    for (ProducerRecord<String, byte[]> record : records) {
      acked = acked.compose(_ -> Future.fromCompletionStage(emitter.send(record), context));
    }
    return acked.recover(this::refuse);
  }

  private Future<Void> refuse(Throwable failure) {
    long minute = TimeUnit.NANOSECONDS.toMinutes(System.nanoTime());
    if (warnedInMinute.getAndSet(minute) != minute) {
      LOG.warnf(
          "Kafka does not take records, so senders are told to try again: %s",
          Objects.requireNonNullElse(failure.getCause(), failure));
    }
    return Future.failedFuture(
        new Rejection(Reason.UNAVAILABLE, "Kafka did not accept it; try again"));
  }

  /** The producer never waits for a topic's partitions, so it asks before the first request. */
  void prepare(@Observes StartupEvent unused, KafkaClientService clients) {
    for (Topic topic : List.of(Topic.FRAMES, Topic.REPORTS)) {
      clients
          .getProducer("events")
          .partitionsFor(topics.name(topic))
          .subscribe()
          .with(_ -> {}, _ -> {});
    }
  }
}
