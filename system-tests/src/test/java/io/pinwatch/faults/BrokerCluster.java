package io.pinwatch.faults;

import io.pinwatch.deploy.Brokers;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Kafka;
import io.pinwatch.system.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** Kafka brokers as processes of their own, each of them a controller too. */
final class BrokerCluster implements AutoCloseable {
  private final List<FaultTarget> parts = new ArrayList<>();
  private final Kafka kafka;

  /** Starts them without waiting. */
  BrokerCluster(Path folder, int count) throws IOException {
    List<String> addresses =
        Stream.generate(() -> "127.0.0.1:" + Program.freePort())
            .distinct()
            .limit(2L * count)
            .toList();
    kafka =
        new Kafka(Map.of("bootstrap.servers", String.join(",", addresses.subList(0, count))), this);
    String voters =
        IntStream.range(0, count)
            .mapToObj(id -> id + "@" + addresses.get(count + id))
            .collect(Collectors.joining(","));
    var settings = new HashMap<String, String>();
    settings.put("CLUSTER_ID", Uuid.randomUuid().toString());
    settings.put("KAFKA_PROCESS_ROLES", "broker,controller");
    settings.put("KAFKA_CONTROLLER_LISTENER_NAMES", "CONTROLLER");
    settings.put("KAFKA_CONTROLLER_QUORUM_VOTERS", voters);
    settings.put("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false");
    settings.put("KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS", "3");
    settings.put("KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR", "" + Math.min(3, count));
    settings.put("KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS", "0");
    settings.put("KAFKA_LOG_CLEANER_DEDUPE_BUFFER_SIZE", "" + (8 << 20));
    // Sooner than by default, so that short faults too move the partitions' leaders.
    settings.put("KAFKA_BROKER_SESSION_TIMEOUT_MS", "4000");
    settings.put("KAFKA_BROKER_HEARTBEAT_INTERVAL_MS", "500");
    for (int id = 0; id < count; id++) {
      Path home = Files.createDirectory(folder.resolve("broker-" + id));
      settings.put("KAFKA_NODE_ID", "" + id);
      settings.put(
          "KAFKA_LISTENERS",
          "PLAINTEXT://%s,CONTROLLER://%s".formatted(addresses.get(id), addresses.get(count + id)));
      List<String> command = Brokers.prepare(home, settings);
      Supplier<Program> start = () -> Program.start(home, Map.of(), command);
      parts.add(new FaultTarget(home, start.get(), start));
    }
  }

  void awaitAll() {
    try (Admin admin = Admin.create(new HashMap<>(kafka.settings()))) {
      HttpEndpoint.eventually()
          .failFast(() -> parts.forEach(FaultTarget::supervise))
          .until(() -> admin.describeCluster().nodes().get().size() == parts.size());
    }
  }

  List<FaultTarget> parts() {
    return parts;
  }

  Kafka kafka() {
    return kafka;
  }

  @Override
  public void close() {
    parts.forEach(FaultTarget::close);
  }
}
