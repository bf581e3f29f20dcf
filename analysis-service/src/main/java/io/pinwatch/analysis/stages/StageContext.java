package io.pinwatch.analysis.stages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.analysis.state.ChunkedStore;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.service.FailureGuard;
import io.pinwatch.service.topics.Parts;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** What a stage has on one partition: its state, the lock that guards it, and its output. */
final class StageContext {
  final Object lock = new Object();
  private final ProcessorContext<String, byte[]> context;
  private final ChunkedStore chunkedStore;
  private final FailureGuard guard;
  private final String sink;
  private final String recordSink;
  private final List<WriteBackCache<?>> kept = new ArrayList<>();
  private boolean closed;

  StageContext(
      ProcessorContext<String, byte[]> context,
      ChunkedStore chunkedStore,
      FailureGuard guard,
      String sink,
      String recordSink) {
    this.context = context;
    this.chunkedStore = chunkedStore;
    this.guard = guard;
    this.sink = sink;
    this.recordSink = recordSink;
  }

  /** Kinds are written back in the order of these calls, and a crash may come between any two. */
  <T> WriteBackCache<T> keep(String kind, Function<T, byte[]> toBytes, Function<byte[], T> parse) {
    var objects = new WriteBackCache<>(chunkedStore, lock, guard, kind, toBytes, parse);
    kept.add(objects);
    return objects;
  }

  WriteBackCache<String> keepText(String kind) {
    return keep(kind, text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
  }

  void writeBack() {
    kept.forEach(WriteBackCache::writeBack);
  }

  /** Runs the work for one job. If it fails, that is counted and logged, and the stage goes on. */
  void isolate(String job, Runnable work) {
    guard.run(job, work);
  }

  /** Runs an action now and then, with the lock held. */
  void every(Duration period, Runnable action) {
    context.schedule(
        period,
        PunctuationType.WALL_CLOCK_TIME,
        _ -> {
          synchronized (lock) {
            isolate("a timer", action);
          }
        });
  }

  void commitSoon() {
    context.commit();
  }

  void emit(String key, byte[] message, long time) {
    emit(sink, key, message, time);
  }

  /**
   * Sends a run's record to the history. It must fit one Kafka record, to survive compaction.
   *
   * <p>Compaction keeps the last record of a key, and a replica that wakes from a pause may still
   * say that a run is running after its end. So the records of a running run have a key of their
   * own.
   */
  void emitRecord(JobRecord record) {
    JobStatus status = record.getStatus();
    String whileRunning = status.getRunId() + "/running";
    emit(
        recordSink,
        status.getEnded() ? status.getRunId() : whileRunning,
        record.toByteArray(),
        status.getSampledAt());
    if (status.getEnded() && !status.getUploaded()) {
      context.forward(
          new Record<String, byte[]>(whileRunning, null, context.currentSystemTimeMs()),
          recordSink);
    }
  }

  private void emit(String to, String key, byte[] message, long time) {
    long now = context.currentSystemTimeMs();
    Parts.split(
        message,
        time,
        (headers, part) -> context.forward(new Record<>(key, part, now, headers), to));
  }

  /** Reads the state from another thread. Empty once the partition has moved away. */
  <T> Optional<T> read(Supplier<@Nullable T> query) {
    synchronized (lock) {
      return closed ? Optional.empty() : Optional.ofNullable(query.get());
    }
  }

  void close() {
    synchronized (lock) {
      closed = true;
    }
  }
}
