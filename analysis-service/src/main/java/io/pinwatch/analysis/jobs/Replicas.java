package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.Streams;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.service.topics.Topics;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.KafkaException;

/**
 * Asks this replica's partitions, and the other replicas if that is not enough. An answer is whole
 * when every partition has spoken, wherever it ran, so a stale view of the group cannot thin it.
 */
@Singleton
class Replicas {
  private final Analysis local;
  private final Consumer<Answer<?>> others;
  private final ToIntFunction<Topic> partitions;

  @Inject
  Replicas(Streams streams, ReplicaClient peers, Topics topics) {
    this(
        streams.analysis(),
        answer -> peers.complete(answer, streams.peers()),
        topic -> partitionsOf(topic, topics));
  }

  Replicas(Analysis local, Consumer<Answer<?>> others, ToIntFunction<Topic> partitions) {
    this.local = local;
    this.others = others;
    this.partitions = partitions;
  }

  private static int partitionsOf(Topic topic, Topics topics) {
    try {
      return topics.partitions(topic);
    } catch (KafkaException _) {
      throw HttpErrors.notReady();
    }
  }

  /** Throws a 503 while a partition that matters is moving, or its replica does not answer. */
  <T> Answer<T> ask(Question<T> question) {
    Answer<T> answer = askThoseThatAnswer(question);
    if (!answer.isWhole(partitions)) {
      throw HttpErrors.notReady();
    }
    return answer;
  }

  /** The answer may lack some partitions. */
  <T> Answer<T> askThoseThatAnswer(Question<T> question) {
    var answer = new Answer<>(question);
    answer.add(question.askOf(local));
    if (!answer.isWhole(partitions)) {
      others.accept(answer);
    }
    return answer;
  }

  boolean isWhole(Answer<?> answer) {
    return answer.isWhole(partitions);
  }
}
