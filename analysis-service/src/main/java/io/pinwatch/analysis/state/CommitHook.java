package io.pinwatch.analysis.state;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.processor.internals.RecordCollector;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * Runs code whenever a task is about to commit its offsets, so that output, state and offsets reach
 * Kafka in that order.
 *
 * <p>Kafka Streams has no public call for that moment. It tells only its own caching stores, so
 * this implements their internal interface. {@code CommitOrderIT} checks the order with a real
 * broker. If Streams stopped calling it, {@link #checkSaved} would stop the analysis before it
 * loses anything.
 */
public final class CommitHook implements StateStore, CachedStateStore<Void, Void> {
  /** The partitions with records whose effect on the state is only in memory. */
  private static final Set<TopicPartition> UNSAVED = ConcurrentHashMap.newKeySet();

  private final String name;
  private Runnable action = () -> {};
  private @Nullable TopicPartition unsaved;
  private boolean open;

  private CommitHook(String name) {
    this.name = name;
  }

  public static StoreBuilder<CommitHook> store(String name) {
    return new Builder(name);
  }

  /**
   * The action runs once Kafka has acknowledged the task's output. If state were saved first, the
   * records that are read again after a crash would look like repeats, and give no output.
   */
  public void beforeCommit(ProcessorContext<?, ?> context, Runnable writeState) {
    action =
        () -> {
          ((RecordCollector.Supplier) context).recordCollector().flush();
          writeState.run();
        };
  }

  /** To be called for each record. Its offset cannot be committed until the action has run. */
  public void noteRecord(ProcessorContext<?, ?> context) {
    if (unsaved == null) {
      RecordMetadata record = context.recordMetadata().orElseThrow();
      unsaved = new TopicPartition(record.topic(), record.partition());
      UNSAVED.add(unsaved);
    }
  }

  static void checkSaved(Set<TopicPartition> committing) {
    if (!Collections.disjoint(UNSAVED, committing)) {
      throw new IllegalStateException(
          "Kafka Streams did not call the commit hook, so a commit would lose state");
    }
  }

  @Override
  public void flushCache() {
    action.run();
    forgetRecords();
  }

  private void forgetRecords() {
    if (unsaved != null) {
      UNSAVED.remove(unsaved);
      unsaved = null;
    }
  }

  @Override
  public void clearCache() {}

  @Override
  public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
    return false;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    context.register(root, (_, _) -> {});
    open = true;
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    action = () -> {};
    forgetRecords();
    open = false;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  private record Builder(String name) implements StoreBuilder<CommitHook> {
    @Override
    public CommitHook build() {
      return new CommitHook(name);
    }

    @Override
    public boolean loggingEnabled() {
      return false;
    }

    @Override
    public Map<String, String> logConfig() {
      return Map.of();
    }

    @Override
    public Builder withCachingEnabled() {
      return this;
    }

    @Override
    public Builder withCachingDisabled() {
      return this;
    }

    @Override
    public Builder withLoggingEnabled(Map<String, String> config) {
      return this;
    }

    @Override
    public Builder withLoggingDisabled() {
      return this;
    }
  }
}
