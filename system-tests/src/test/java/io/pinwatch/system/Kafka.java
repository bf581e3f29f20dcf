package io.pinwatch.system;

import io.pinwatch.standalone.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * A real broker: in a container where a Docker engine answers, and otherwise in this process. With
 * {@code PINWATCH_TEST_BROKER=embedded}, Docker is not asked.
 */
public record Kafka(Map<String, String> settings, AutoCloseable broker) implements AutoCloseable {
  private static final String IMAGE = "apache/kafka:4.1.2";

  public static Kafka start(Path folder) throws Exception {
    if (!"embedded".equals(System.getenv("PINWATCH_TEST_BROKER"))
        && DockerClientFactory.instance().isDockerAvailable()) {
      var container = new KafkaContainer(IMAGE);
      container.start();
      return new Kafka(Map.of("bootstrap.servers", container.getBootstrapServers()), container);
    }
    return inThisProcess(folder);
  }

  public static Kafka inThisProcess(Path folder) throws Exception {
    var broker = new Broker(Files.createTempDirectory(folder, "kafka"));
    broker.start();
    return new Kafka(broker.clientSettings(), broker);
  }

  /** The variables that point a service at this broker. */
  public Map<String, String> environment() {
    return settings.entrySet().stream()
        .collect(
            Collectors.toMap(
                setting -> "KAFKA_" + setting.getKey().toUpperCase(Locale.ROOT).replace('.', '_'),
                Map.Entry::getValue));
  }

  /** Everything that a topic holds now. */
  public List<ConsumerRecord<String, byte[]>> records(String topic) {
    try (var consumer =
        new KafkaConsumer<>(
            new HashMap<String, Object>(settings),
            new StringDeserializer(),
            new ByteArrayDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      var records = new ArrayList<ConsumerRecord<String, byte[]>>();
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    }
  }

  public long setting(String topic, String name) throws Exception {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try (Admin admin = Admin.create(new HashMap<String, Object>(settings))) {
      return Long.parseLong(
          admin.describeConfigs(List.of(resource)).all().get().get(resource).get(name).value());
    }
  }

  public void write(String topic, String key, byte[] value) throws Exception {
    try (var producer =
        new KafkaProducer<>(
            new HashMap<String, Object>(settings),
            new StringSerializer(),
            new ByteArraySerializer())) {
      producer.send(new ProducerRecord<>(topic, key, value)).get();
    }
  }

  /** Runs something while the broker does not answer. */
  public void duringOutage(Runnable action) throws Exception {
    AutoCloseable outage;
    if (broker instanceof KafkaContainer container) {
      var docker = container.getDockerClient();
      docker.pauseContainerCmd(container.getContainerId()).exec();
      outage = () -> docker.unpauseContainerCmd(container.getContainerId()).exec();
    } else {
      broker.close();
      outage = ((Broker) broker)::start;
    }
    try (outage) {
      action.run();
    }
  }

  @Override
  public void close() throws Exception {
    broker.close();
  }
}
