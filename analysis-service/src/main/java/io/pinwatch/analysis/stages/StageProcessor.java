package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.ChunkedStore;
import io.pinwatch.analysis.state.CommitHook;
import io.pinwatch.analysis.state.StreamsClients;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.service.FailureGuard;
import io.pinwatch.service.topics.DeadLetter;
import io.pinwatch.service.topics.Envelope;
import io.pinwatch.service.topics.Parts;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs a stage: joins parts, sets unreadable records aside, saves state and expires it. */
final class StageProcessor<S extends Stage> implements Processor<String, byte[], String, byte[]> {
  private static final Logger LOG = Logger.getLogger(StageProcessor.class);
  private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(1);
  private static final int SWEEP_SIZE = 20_000;

  private final StageRunner<S> runner;
  private final Duration history;
  // Kafka Streams starts a processor anew after it has lost its state.
  private @Nullable Running running;

  StageProcessor(StageRunner<S> runner, Duration history) {
    this.runner = runner;
    this.history = history;
  }

  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    running = new Running(context);
    runner.hold(running.stage, context.taskId().partition());
  }

  @Override
  public void process(Record<String, byte[]> record) {
    Objects.requireNonNull(running).process(record);
  }

  @Override
  public void close() {
    if (running != null) {
      runner.release(running.stage);
      running.task.close();
    }
  }

  private final class Running {
    final StageContext task;
    final S stage;
    private final ProcessorContext<String, byte[]> context;
    private final ChunkedStore chunkedStore;
    private final WriteBackCache<byte[]> parts;
    private final CommitHook hook;

    Running(ProcessorContext<String, byte[]> context) {
      this.context = context;
      chunkedStore =
          new ChunkedStore(
              context.getStateStore(runner.name()),
              StreamsClients.generation(),
              context::currentSystemTimeMs,
              history);
      task =
          new StageContext(
              context, chunkedStore, runner.guard(), runner.sink(), runner.recordSink());
      stage = runner.start(task);
      // Last, so that a message's parts outlive a crash until its results are stored.
      parts = task.keep("waiting", bytes -> bytes, bytes -> bytes);
      hook = context.getStateStore(runner.hook());
      hook.beforeCommit(context, task::writeBack);
      task.every(SWEEP_INTERVAL, this::sweep);
    }

    void process(Record<String, byte[]> record) {
      hook.noteRecord(context);
      try {
        Envelope envelope = Envelope.of(record.headers());
        synchronized (task.lock) {
          Optional<byte[]> message = Parts.join(envelope, record.value(), parts::put, this::take);
          if (message.isPresent()) {
            stage.accept(record.key(), message.get(), envelope.time());
          }
        }
        runner.processed(record.timestamp());
      } catch (IOException | RuntimeException | StackOverflowError | AssertionError e) {
        if (FailureGuard.concernsAll(e)) {
          // Stopping leaves the record in its topic.
          throw e instanceof KafkaException kafka ? kafka : new StreamsException(e);
        }
        setAside(record, e);
      }
    }

    private byte @Nullable [] take(String name) {
      byte[] part = parts.get(name);
      parts.put(name, null);
      return part;
    }

    private void setAside(Record<String, byte[]> record, Throwable failure) {
      if (runner.countDeadLetter()) {
        LOG.warnf(
            failure, "A record that the %s stage cannot read is a dead letter", runner.name());
      }
      DeadLetter.explain(record.headers(), runner.name(), failure);
      context.forward(record, runner.deadLetters());
    }

    private void sweep() {
      chunkedStore.expire(SWEEP_SIZE).forEach(key -> task.isolate(key, () -> stage.expired(key)));
    }
  }
}
