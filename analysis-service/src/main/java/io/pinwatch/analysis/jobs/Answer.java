package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.stages.PartitionResult;
import io.pinwatch.service.topics.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** The shares that have come in for a question, one for each partition. */
final class Answer<T> {
  private static final long REPLAY = Duration.ofMinutes(1).toMillis();

  private final Question<T> question;
  private final Map<Integer, PartitionResult<T>> shares = new HashMap<>();

  Answer(Question<T> question) {
    this.question = question;
  }

  Question<T> question() {
    return question;
  }

  /** When two replicas claim a partition, the one that has had it longer has lost it. */
  void add(List<PartitionResult<T>> more) {
    for (PartitionResult<T> share : more) {
      shares.merge(
          share.partition(),
          share,
          (one, other) -> one.heldMillis() <= other.heldMillis() ? one : other);
    }
  }

  boolean isWhole(ToIntFunction<Topic> partitions) {
    return question.settledBy(items().size())
        || shares.size() == partitions.applyAsInt(question.topic());
  }

  /** Whether a partition has just moved, and may still read what came after its last save. */
  boolean mayBeReplaying() {
    return shares.values().stream().anyMatch(share -> share.heldMillis() < REPLAY);
  }

  List<T> items() {
    return shares.values().stream().flatMap(share -> share.items().stream()).toList();
  }
}
