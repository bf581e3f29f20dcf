package io.pinwatch.standalone;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka broker and its controller, in this process, on free loopback ports. Every user of a
 * machine can reach those, so both ask for a password that is new at each start.
 */
public final class Broker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int NODE = 1;

  private final Path folder;
  private final int port;
  private final int controllerPort;
  private final String login =
      ("org.apache.kafka.common.security.plain.PlainLoginModule required"
              + " username=\"pinwatch\" password=\"%1$s\" user_pinwatch=\"%1$s\";")
          .formatted(DataFolder.secret());
  private @Nullable KafkaRaftServer server;

  public Broker(Path folder) throws IOException {
    this.folder = folder;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var first = new ServerSocket(0, 1, loopback);
        var second = new ServerSocket(0, 1, loopback)) {
      port = first.getLocalPort();
      controllerPort = second.getLocalPort();
    }
  }

  /** They are known before the broker starts, so that its clients can start alongside. */
  public Map<String, String> clientSettings() {
    return Map.of(
        "bootstrap.servers",
        HOST + ":" + port,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        login);
  }

  /** Also starts it again after {@link #close}, on the same ports. */
  public synchronized void start() throws Exception {
    if (!Files.exists(folder.resolve("meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setClusterId(Uuid.randomUuid().toString())
          .setNodeId(NODE)
          .setControllerListenerName("CONTROLLER")
          .setMetadataLogDirectory(folder.toString())
          .setDirectories(List.of(folder.toString()))
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .run();
    }
    var starting = new KafkaRaftServer(new KafkaConfig(settings(), false), Time.SYSTEM);
    starting.startup();
    server = starting;
  }

  private Map<String, Object> settings() {
    var settings = new HashMap<String, Object>();
    settings.put("node.id", NODE);
    settings.put("process.roles", "broker,controller");
    settings.put("log.dirs", folder.toString());
    settings.put(
        "listeners",
        "BROKER://%1$s:%2$s,CONTROLLER://%1$s:%3$s".formatted(HOST, port, controllerPort));
    settings.put("controller.quorum.voters", NODE + "@" + HOST + ":" + controllerPort);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("inter.broker.listener.name", "BROKER");
    settings.put("auto.create.topics.enable", false);

    settings.put(
        "listener.security.protocol.map", "BROKER:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put("sasl.mechanism.controller.protocol", "PLAIN");
    settings.put("listener.name.broker.plain.sasl.jaas.config", login);
    settings.put("listener.name.controller.plain.sasl.jaas.config", login);

    // One broker, which should start fast and then be small and quiet.
    settings.put("offsets.topic.replication.factor", (short) 1);
    settings.put("offsets.topic.num.partitions", 1);
    settings.put("group.initial.rebalance.delay.ms", 0);
    settings.put("num.network.threads", 1);
    settings.put("num.io.threads", 2);
    settings.put("background.threads", 2);
    settings.put("group.coordinator.threads", 1);
    settings.put("log.cleaner.dedupe.buffer.size", 8L << 20);
    settings.put("metadata.max.idle.interval.ms", 0);
    // Kafka's own pace would keep six minutes more than is asked for.
    settings.put("log.retention.check.interval.ms", 10_000);
    settings.put("log.segment.delete.delay.ms", 10_000);
    // After a crash, the controller waits this long for the broker's old self.
    settings.put("broker.session.timeout.ms", 2000);
    settings.put("broker.heartbeat.interval.ms", 500);
    return settings;
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }
}
