package io.pinwatch.alert;

import io.pinwatch.service.topics.DeadLetter;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.service.topics.Topics;
import jakarta.enterprise.context.ApplicationScoped;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** Copies unreadable statuses to the topic of dead letters, without delaying the other statuses. */
@ApplicationScoped
class DeadLetters {
  private final Emitter<ProducerRecord<String, byte[]>> emitter;
  private final String topic;

  DeadLetters(
      @Channel("dead-letters") @OnOverflow(OnOverflow.Strategy.DROP)
          Emitter<ProducerRecord<String, byte[]>> emitter,
      Topics topics) {
    this.emitter = emitter;
    this.topic = topics.name(Topic.DEAD_LETTERS);
  }

  void send(ConsumerRecord<String, byte[]> record, Exception failure) {
    var letter = new ProducerRecord<>(topic, null, record.key(), record.value(), record.headers());
    DeadLetter.explain(letter.headers(), "alert", failure);
    var _ = emitter.send(letter);
  }
}
