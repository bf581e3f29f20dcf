package io.pinwatch.analysis;

import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.analysis.state.BoundedRocksDb;
import io.pinwatch.analysis.state.StreamsClients;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.service.topics.Topics;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.util.ExceptionUtil;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs the analysis in Kafka Streams for as long as the service lives. */
@Singleton
public class Streams {
  private static final Logger LOG = Logger.getLogger(Streams.class);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Analysis analysis;
  private final ReplicaAddress address;
  private volatile @Nullable KafkaStreams streams;
  private volatile boolean hasRun;

  Streams(MeterRegistry meters, Config config) {
    address = ReplicaAddress.from(config);
    analysis =
        new Analysis(
            Thresholds.from(System::getenv),
            config.getValue("pinwatch.lost-after", Duration.class),
            meters);
  }

  public Analysis analysis() {
    return analysis;
  }

  /**
   * From when it first has its partitions. A later rebalance reaches every replica at once, and
   * must not take them all out of service.
   */
  public boolean isReady() {
    return hasRun && !hasStopped();
  }

  /** The other replicas, as of the last rebalance. */
  public List<URI> peers() {
    KafkaStreams started = streams;
    if (started == null) {
      return List.of();
    }
    try {
      return started.metadataForAllStreamsClients().stream()
          .map(StreamsMetadata::hostInfo)
          .filter(host -> !host.equals(address.host()))
          .map(address::urlOf)
          .toList();
    } catch (IllegalStateException _) {
      // It has stopped.
      return List.of();
    }
  }

  public boolean hasStopped() {
    return state().hasStartedOrFinishedShuttingDown();
  }

  void start(@Observes StartupEvent unused, Topics topics, Config config) {
    Duration history = config.getValue("pinwatch.history", Duration.class);
    var started =
        new KafkaStreams(
            analysis.topology(topics::name, history),
            settings(topics, config),
            new StreamsClients());
    started.setUncaughtExceptionHandler(Streams::answerTo);
    started.setStateListener(
        (now, _) -> {
          if (now == KafkaStreams.State.RUNNING) {
            hasRun = true;
          }
        });
    started.start();
    streams = started;
  }

  private static StreamThreadExceptionResponse answerTo(Throwable failure) {
    if (ExceptionUtil.getRootCause(failure) instanceof FencedInstanceIdException) {
      // A broker that wakes from a pause may still act on a request of this replica's former self.
      LOG.warn(
          "Another member of the consumer group has this replica's name, so this replica joins the group again. If this repeats, two replicas have the same PINWATCH_REPLICA.");
      return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    LOG.error("The analysis has stopped", failure);
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  void stop(@Observes ShutdownEvent unused) {
    if (streams != null) {
      // The others take over at once. A lone replica keeps its place for its restart.
      streams.close(
          new KafkaStreams.CloseOptions().timeout(PATIENCE).leaveGroup(!peers().isEmpty()));
    }
  }

  private Properties settings(Topics topics, Config config) {
    var settings = new Properties();
    settings.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, topics.replicas());
    topics
        .changelogSettings()
        .forEach((name, value) -> settings.put(StreamsConfig.topicPrefix(name), value));
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);
    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // An outage of Kafka is waited out, however long it lasts.
    settings.put(StreamsConfig.TASK_TIMEOUT_MS_CONFIG, Long.MAX_VALUE / 2);
    settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 100);
    settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
    settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 15_000);
    // Heartbeats bring the news of a rebalance, and a moving partition waits for two.
    settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
    settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    // A replica that comes back under its name gets its partitions at once.
    config
        .getOptionalValue("pinwatch.replica", String.class)
        .ifPresent(name -> settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, name));
    settings.putAll(topics.clientSettings());
    settings.put(StreamsConfig.APPLICATION_SERVER_CONFIG, address.endpoint());
    settings.put(
        StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG,
        config.getValue("pinwatch.standbys", Integer.class));
    settings.put(
        StreamsConfig.APPLICATION_ID_CONFIG,
        config.getValue("pinwatch.topic-prefix", String.class) + ".analysis");
    settings.put(
        StreamsConfig.STATE_DIR_CONFIG, config.getValue("pinwatch.state-dir", String.class));
    settings.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        config.getValue("pinwatch.analysis-threads", Integer.class));
    settings.put(
        StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
        config.getValue("pinwatch.commit-interval", Duration.class).toMillis());
    return settings;
  }

  private KafkaStreams.State state() {
    return streams == null ? KafkaStreams.State.CREATED : streams.state();
  }

  @Produces
  @Readiness
  HealthCheck readiness() {
    return () -> health(isReady());
  }

  @Produces
  @Liveness
  HealthCheck liveness() {
    return () -> health(!hasStopped());
  }

  private HealthCheckResponse health(boolean up) {
    return HealthCheckResponse.named("analysis")
        .status(up)
        .withData("state", state().name())
        .build();
  }
}
