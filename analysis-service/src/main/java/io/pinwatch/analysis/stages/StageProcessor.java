package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.ChunkedStore;
import io.pinwatch.analysis.state.CommitHook;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.frame.NewerFormatException;
import io.pinwatch.service.topics.DeadLetter;
import io.pinwatch.service.topics.Envelope;
import io.pinwatch.service.topics.Parts;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.PunctuationType;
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

    Running(ProcessorContext<String, byte[]> context) {
      this.context = context;
      chunkedStore =
          new ChunkedStore(
              context.getStateStore(runner.name()), context::currentSystemTimeMs, history);
      task = new StageContext(context, chunkedStore, runner.sink(), runner.recordSink());
      stage = runner.start(task);
      // Last, so that a message's parts outlive a crash until its results are stored.
      parts = task.keep("waiting", bytes -> bytes, bytes -> bytes);
      context.<CommitHook>getStateStore(runner.hook()).beforeCommit(context, task::writeBack);
      context.schedule(SWEEP_INTERVAL, PunctuationType.WALL_CLOCK_TIME, _ -> sweep());
    }

    void process(Record<String, byte[]> record) {
      try {
        Envelope envelope = Envelope.of(record.headers());
        synchronized (task.lock) {
          Optional<byte[]> message = Parts.join(envelope, record.value(), parts::put, this::take);
          if (message.isPresent()) {
            stage.accept(record.key(), message.get(), envelope.time());
          }
        }
        runner.processed(record.timestamp());
      } catch (KafkaException e) {
        // The fault is Kafka's or the store's, not this record's.
        throw e;
      } catch (IOException | RuntimeException e) {
        if (NewerFormatException.isBehind(e)) {
          // Stopping leaves the record in its topic, for the release that can read it.
          throw new StreamsException(e);
        }
        setAside(record, e);
      }
    }

    private byte @Nullable [] take(String name) {
      byte[] part = parts.get(name);
      parts.put(name, null);
      return part;
    }

    private void setAside(Record<String, byte[]> record, Exception failure) {
      if (runner.countDeadLetter()) {
        LOG.warnf(
            failure, "A record that the %s stage cannot read is a dead letter", runner.name());
      }
      DeadLetter.explain(record.headers(), runner.name(), failure);
      context.forward(record, runner.deadLetters());
    }

    private void sweep() {
      synchronized (task.lock) {
        chunkedStore.expire(SWEEP_SIZE).forEach(stage::expired);
      }
    }
  }
}
