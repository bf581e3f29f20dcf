package io.pinwatch.service.topics;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.util.ExceptionUtil;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Names the topics, and creates the missing ones before anything reads or writes them. */
@Singleton
public class Topics {
  private static final int MOST_REPLICAS = 3;
  private static final int DESCRIBE_MILLIS = 5000;
  private static final Duration STATUSES_KEPT = Duration.ofMinutes(10);
  private static final Duration LONGEST_SEGMENT = Duration.ofHours(1);
  private static final int SEGMENTS_KEPT = 6;
  private static final int CHANGELOG_SEGMENT_BYTES = 128 << 20;

  private final Map<String, Object> kafka;
  private final String prefix;
  private final int partitions;
  private final Duration backlog;
  private final Duration keepTotals;
  private final Map<Topic, TopicDescription> descriptions = new ConcurrentHashMap<>();
  private int replicas = 1;

  Topics(
      @Identifier("default-kafka-broker") Map<String, Object> kafka,
      @ConfigProperty(name = "pinwatch.topic-prefix") String prefix,
      @ConfigProperty(name = "pinwatch.partitions") int partitions,
      @ConfigProperty(name = "pinwatch.backlog") Duration backlog,
      @ConfigProperty(name = "pinwatch.keep-totals") Duration keepTotals) {
    this.kafka = kafka;
    this.prefix = prefix;
    this.partitions = partitions;
    this.backlog = backlog;
    this.keepTotals = keepTotals;
  }

  public String name(Topic topic) {
    return prefix + "." + topic.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The KAFKA_ settings, for a client that Quarkus does not make. */
  public Map<String, Object> clientSettings() {
    var settings = new HashMap<>(kafka);
    settings.remove(CommonClientConfigs.GROUP_ID_CONFIG);
    return settings;
  }

  /** A deletion stays for as long as the analysis may be down, so that its old stores learn it. */
  public Map<String, String> changelogSettings() {
    return Map.of(
        TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, leastInSync(),
        TopicConfig.SEGMENT_MS_CONFIG, segmentMillis(backlog),
        TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(CHANGELOG_SEGMENT_BYTES),
        TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(backlog.toMillis()));
  }

  /** Kafka deletes and compacts only closed segments, so they must be short beside what is kept. */
  private static String segmentMillis(Duration kept) {
    return Long.toString(
        Math.clamp(kept.toMillis() / SEGMENTS_KEPT, 1, LONGEST_SEGMENT.toMillis()));
  }

  /** How many copies a new topic gets on this Kafka cluster. */
  public int replicas() {
    return replicas;
  }

  /** How many a topic really has. The first call asks Kafka, and may throw KafkaException. */
  public int partitions(Topic topic) {
    return descriptionOf(topic).partitions().size();
  }

  /** Kafka's own id, which is new when a topic is made anew. It may throw likewise. */
  public String id(Topic topic) {
    return descriptionOf(topic).topicId().toString();
  }

  private TopicDescription descriptionOf(Topic topic) {
    if (!descriptions.containsKey(topic)) {
      fetchDescriptions();
    }
    return Objects.requireNonNull(descriptions.get(topic));
  }

  private void fetchDescriptions() {
    try (Admin admin = Admin.create(clientSettings())) {
      var described =
          admin
              .describeTopics(
                  Stream.of(Topic.values()).map(this::name).toList(),
                  new DescribeTopicsOptions().timeoutMs(DESCRIBE_MILLIS))
              .allTopicNames()
              .get();
      for (Topic topic : Topic.values()) {
        descriptions.put(topic, Objects.requireNonNull(described.get(name(topic))));
      }
    } catch (ExecutionException e) {
      throw new KafkaException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** How many copies a record must have before it is acknowledged. */
  private String leastInSync() {
    return Integer.toString(Math.max(1, replicas - 1));
  }

  void create(@Observes @Priority(100) StartupEvent unused) throws InterruptedException {
    try (Admin admin = Admin.create(clientSettings())) {
      replicas = Math.min(MOST_REPLICAS, admin.describeCluster().nodes().get().size());
      // Listed first, since an operator who made the topics need not grant the right to make them.
      Set<String> present = admin.listTopics().names().get();
      List<NewTopic> missing =
          Stream.of(Topic.values())
              .filter(topic -> !present.contains(name(topic)))
              .map(this::describe)
              .toList();
      for (KafkaFuture<Void> creation : admin.createTopics(missing).values().values()) {
        await(creation);
      }
    } catch (ExecutionException e) {
      // Without a cause, Quarkus prints the message alone.
      throw new ConfigurationException(
          "cannot create the topics on Kafka at %s: %s"
              .formatted(kafka.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG), reasonOf(e)));
    }
  }

  private static String reasonOf(ExecutionException failure) {
    return failure.getCause() instanceof SslAuthenticationException
        ? "TLS failed (%s); Kafka's certificate must be in date, name that host, and come from a CA in KAFKA_SSL_TRUSTSTORE_LOCATION"
            .formatted(ExceptionUtil.getRootCause(failure).getMessage())
        : String.valueOf(failure.getMessage());
  }

  private static void await(KafkaFuture<Void> creation)
      throws ExecutionException, InterruptedException {
    try {
      creation.get();
    } catch (ExecutionException e) {
      // Another service may start at the same moment.
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw e;
      }
    }
  }

  private NewTopic describe(Topic topic) {
    Duration retention =
        switch (topic) {
          case FRAMES, SUMMARIES -> backlog;
          case JOB_RECORDS -> keepTotals;
          case REPORTS, DEAD_LETTERS -> Duration.ofDays(7);
          case STATUSES -> Collections.min(List.of(STATUSES_KEPT, backlog));
        };
    var settings = new HashMap<String, String>();
    settings.put(TopicConfig.RETENTION_MS_CONFIG, Long.toString(retention.toMillis()));
    settings.put(TopicConfig.SEGMENT_MS_CONFIG, segmentMillis(retention));
    settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, leastInSync());
    if (topic == Topic.REPORTS) {
      // Uploads are rare, and the sender may delete its file once it has the answer.
      settings.put(TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG, "1");
    }
    if (topic == Topic.JOB_RECORDS) {
      settings.put(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_COMPACT + "," + TopicConfig.CLEANUP_POLICY_DELETE);
      settings.put(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(CHANGELOG_SEGMENT_BYTES));
    }
    int count = topic == Topic.REPORTS || topic == Topic.DEAD_LETTERS ? 1 : partitions;
    return new NewTopic(name(topic), count, (short) replicas).configs(settings);
  }
}
