package io.pinwatch.analysis;

import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.analysis.state.BoundedRocksDb;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.service.topics.Topics;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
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
  private volatile @Nullable KafkaStreams streams;

  Streams(MeterRegistry meters) {
    analysis = new Analysis(Thresholds.from(System::getenv), meters);
  }

  public Analysis analysis() {
    return analysis;
  }

  /** False while partitions move or their state is restored, when answers would lack jobs. */
  public boolean isReady() {
    return state() == KafkaStreams.State.RUNNING;
  }

  public boolean hasStopped() {
    return state().hasStartedOrFinishedShuttingDown();
  }

  void start(@Observes StartupEvent unused, Topics topics, Config config) {
    Duration history = config.getValue("pinwatch.history", Duration.class);
    var started =
        new KafkaStreams(analysis.topology(topics::name, history), settings(topics, config));
    started.setUncaughtExceptionHandler(
        failure -> {
          LOG.error("The analysis has stopped", failure);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams = started;
    started.start();
  }

  void stop(@Observes ShutdownEvent unused) {
    if (streams != null) {
      streams.close(PATIENCE);
    }
  }

  private static Properties settings(Topics topics, Config config) {
    var settings = new Properties();
    settings.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, topics.replicas());
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);
    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // An outage of Kafka is waited out, however long it lasts.
    settings.put(StreamsConfig.TASK_TIMEOUT_MS_CONFIG, Long.MAX_VALUE / 2);
    settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 50);
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
    settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 15_000);
    // A replica that comes back under its name gets its partitions at once.
    config
        .getOptionalValue("pinwatch.replica", String.class)
        .ifPresent(name -> settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, name));
    settings.putAll(topics.clientSettings());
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
