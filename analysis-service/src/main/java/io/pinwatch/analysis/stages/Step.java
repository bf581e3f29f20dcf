package io.pinwatch.analysis.stages;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.pinwatch.analysis.state.CommitHook;
import io.pinwatch.analysis.state.Shelf;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;

/** A stage's place in the topology, with its meters and the partitions that it runs on here. */
final class Step<S extends Stage> {
  private final String name;
  private final Function<Task, S> factory;
  private final List<S> stages = new CopyOnWriteArrayList<>();
  private final Timer delay;
  private final Counter deadLetters;

  Step(String name, Function<Task, S> factory, MeterRegistry meters) {
    this.name = name;
    this.factory = factory;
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

  void addTo(Topology topology, String from, String to, String rejects, Duration history) {
    String source = name + "-source";
    topology
        .addSource(source, new StringDeserializer(), new ByteArrayDeserializer(), from)
        .addProcessor(name, () -> new StageProcessor<>(this, history), source)
        .addStateStore(Shelf.store(name), name)
        .addStateStore(CommitHook.store(hook()), name)
        .addSink(sink(), to, new StringSerializer(), new ByteArraySerializer(), name)
        .addSink(deadLetters(), rejects, new StringSerializer(), new ByteArraySerializer(), name);
  }

  S start(Task task) {
    return factory.apply(task);
  }

  List<S> stages() {
    return stages;
  }

  void processed(long writtenAt) {
    delay.record(Math.max(0, System.currentTimeMillis() - writtenAt), TimeUnit.MILLISECONDS);
  }

  /** Whether it is worth a log entry: the 1st is, the 2nd, the 4th, the 8th and so on. */
  boolean countDeadLetter() {
    deadLetters.increment();
    return Long.bitCount((long) deadLetters.count()) == 1;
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

  String deadLetters() {
    return name + "-dead-letters";
  }
}
