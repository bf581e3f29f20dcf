package io.pinwatch.system;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.analysis.state.CommitHook;
import io.pinwatch.analysis.state.StreamsClients;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link CommitHook} rests on Kafka Streams' internals, so this watches what they send. */
class CommitOrderIT {
  private static final List<String> EVENTS = new CopyOnWriteArrayList<>();
  private static final List<String> IN_ORDER =
      List.of("send output", "ack output", "send state", "ack state", "commit");

  @TempDir static Path folder;
  private static Kafka kafka;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final List<Integer> generations = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void startKafka() throws Exception {
    kafka = Kafka.start(folder);
  }

  @AfterAll
  static void stopKafka() throws Exception {
    kafka.close();
  }

  @BeforeEach
  void forgetEvents() {
    EVENTS.clear();
  }

  @Test
  void outputIsAcknowledgedBeforeStateIsSentAndStateBeforeTheCommit() throws Exception {
    try (var _ = start("sound", true)) {
      send("sound", "commit");
      eventually().until(() -> EVENTS.contains("commit"));
      assertThat(EVENTS).isEqualTo(IN_ORDER);

      EVENTS.clear();
      send("sound", "wait for the shutdown");
      eventually().until(() -> !EVENTS.isEmpty());
    }
    assertThat(EVENTS).isEqualTo(IN_ORDER);
    assertThat(generations).hasSize(2).allMatch(generation -> generation > 0);
  }

  @Test
  void aHookThatIsNotCalledStopsTheApplicationBeforeItCommits() throws Exception {
    try (var _ = start("broken", false)) {
      send("broken", "commit");
      eventually().until(failure::isDone);
    }
    assertThat(failure.join()).hasStackTraceContaining("did not call the commit hook");
    assertThat(EVENTS).doesNotContain("commit");
  }

  private KafkaStreams start(String name, boolean hooked) throws Exception {
    try (Admin admin = Admin.create(new HashMap<String, Object>(kafka.settings()))) {
      short one = 1;
      admin
          .createTopics(List.of(new NewTopic(name, 1, one), new NewTopic(name + "-output", 1, one)))
          .all()
          .get();
    }
    var topology =
        new Topology()
            .addSource("source", name)
            .addProcessor("stage", () -> new Saver(hooked), "source")
            .addStateStore(
                Stores.keyValueStoreBuilder(
                    Stores.inMemoryKeyValueStore("state"), Serdes.String(), Serdes.String()),
                "stage")
            .addStateStore(CommitHook.store("hook"), "stage")
            .addSink("sink", name + "-output", "stage");
    var settings = new Properties();
    settings.putAll(kafka.settings());
    settings.put("application.id", name);
    settings.put("state.dir", folder.resolve(name).toString());
    settings.put("default.key.serde", Serdes.StringSerde.class);
    settings.put("default.value.serde", Serdes.StringSerde.class);
    settings.put("commit.interval.ms", Duration.ofDays(1).toMillis());
    // So that only a flush sends anything.
    settings.put("linger.ms", 80_000);
    settings.put("producer.interceptor.classes", Witness.class.getName());
    settings.put("main.consumer.interceptor.classes", Witness.class.getName());
    var streams = new KafkaStreams(topology, settings, new StreamsClients());
    streams.setUncaughtExceptionHandler(
        thrown -> {
          failure.complete(thrown);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
    return streams;
  }

  private static void send(String topic, String value) {
    var settings = new HashMap<String, Object>(kafka.settings());
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      var _ = producer.send(new ProducerRecord<>(topic, "key", value));
    }
  }

  /** Forwards each record, and saves it at the next commit. */
  private final class Saver extends ContextualProcessor<String, String, String, String> {
    private final boolean hooked;

    Saver(boolean hooked) {
      this.hooked = hooked;
    }

    @Override
    public void process(Record<String, String> record) {
      KeyValueStore<String, String> state = context().getStateStore("state");
      CommitHook hook = hooked ? context().getStateStore("hook") : CommitHook.store("x").build();
      hook.beforeCommit(context(), () -> state.put(record.key(), record.value()));
      hook.noteRecord(context());
      generations.add(StreamsClients.generation());
      context().forward(record);
      if (record.value().equals("commit")) {
        context().commit();
      }
    }
  }

  public static final class Witness
      implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], byte[]> {
    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
      EVENTS.add("send " + kindOf(record.topic()));
      return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata record, Exception refusal) {
      EVENTS.add((refusal == null ? "ack " : "lose ") + kindOf(record.topic()));
    }

    private static String kindOf(String topic) {
      return topic.endsWith("-changelog") ? "state" : "output";
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
      EVENTS.add("commit");
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }
}
