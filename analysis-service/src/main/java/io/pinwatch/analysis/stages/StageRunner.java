package io.pinwatch.analysis.stages;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.pinwatch.analysis.state.ChunkedStore;
import io.pinwatch.analysis.state.CommitHook;
import io.pinwatch.service.FailureGuard;
import io.pinwatch.service.topics.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;

/** A stage's place in the topology, with its meters and the partitions that it runs on here. */
final class StageRunner<S extends Stage> {
  private record Held<S>(S stage, int partition, long sinceNanos) {}

  private final String name;
  private final Topic input;
  private final Function<StageContext, S> factory;
  private final List<Held<S>> held = new CopyOnWriteArrayList<>();
  private final FailureGuard guard;
  private final Timer delay;
  private final Counter deadLetters;

  StageRunner(String name, Topic input, Function<StageContext, S> factory, MeterRegistry meters) {
    this.name = name;
    this.input = input;
    this.factory = factory;
    this.guard = new FailureGuard(name, meters);
    this.delay =
        Timer.builder("pinwatch.analysis.delay")
            .description("How long records waited in Kafka")
            .tag("stage", name)
            .register(meters);
    this.deadLetters =
        Counter.builder("pinwatch.analysis.dead.letters")
            .description("Records that could not be read")
            .tag("stage", name)
            .register(meters);
  }

  void addTo(Topology topology, Function<Topic, String> names, Topic output, Duration history) {
    String from = names.apply(input);
    String to = names.apply(output);
    String rejects = names.apply(Topic.DEAD_LETTERS);
    String source = name + "-source";
    topology
        .addSource(source, new StringDeserializer(), new ByteArrayDeserializer(), from)
        .addProcessor(name, () -> new StageProcessor<>(this, history), source)
        .addStateStore(ChunkedStore.store(name), name)
        .addStateStore(CommitHook.store(hook()), name)
        .addSink(sink(), to, new StringSerializer(), new ByteArraySerializer(), name)
        .addSink(deadLetters(), rejects, new StringSerializer(), new ByteArraySerializer(), name);
    if (output == Topic.STATUSES) {
      String records = names.apply(Topic.JOB_RECORDS);
      topology.addSink(
          recordSink(), records, new StringSerializer(), new ByteArraySerializer(), name);
    }
  }

  S start(StageContext task) {
    return factory.apply(task);
  }

  void hold(S stage, int partition) {
    held.add(new Held<>(stage, partition, System.nanoTime()));
  }

  void release(S stage) {
    held.removeIf(each -> each.stage().equals(stage));
  }

  /** Any thread may ask. A partition that moves away meanwhile gives no result, not half of one. */
  <T> List<PartitionResult<T>> ask(Function<S, Stream<T>> query) {
    var shares = new ArrayList<PartitionResult<T>>();
    for (Held<S> each : held) {
      List<T> items = query.apply(each.stage()).toList();
      if (held.contains(each)) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - each.sinceNanos());
        shares.add(new PartitionResult<>(input, each.partition(), millis, items));
      }
    }
    return shares;
  }

  void processed(long writtenAt) {
    delay.record(Math.max(0, System.currentTimeMillis() - writtenAt), TimeUnit.MILLISECONDS);
  }

  /** Whether it is worth a log entry: the 1st is, the 2nd, the 4th, the 8th and so on. */
  boolean countDeadLetter() {
    deadLetters.increment();
    return Long.bitCount((long) deadLetters.count()) == 1;
  }

  FailureGuard guard() {
    return guard;
  }

  String name() {
    return name;
  }

  String hook() {
    return name + "-commit";
  }

  String sink() {
    return name + "-sink";
  }

  String recordSink() {
    return name + "-records";
  }

  String deadLetters() {
    return name + "-dead-letters";
  }
}
