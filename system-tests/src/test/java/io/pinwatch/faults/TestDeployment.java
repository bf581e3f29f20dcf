package io.pinwatch.faults;

import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Kafka;
import io.pinwatch.system.Program;
import io.pinwatch.system.Service;
import io.pinwatch.testing.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;

/** All of Pinwatch as separate processes, with a collector whose spool is on a small disk. */
final class TestDeployment implements AutoCloseable {
  static final String TOKEN = "fault-test-0123456789";
  static final String REAL_NODE = "real";

  // Kills land around the frequent commits, and leave much to read again after the rare ones.
  private static final List<String> COMMIT_INTERVALS = List.of("100ms", "1s", "30s");

  private final Path folder;
  private final SmallDisk disk;
  private final List<FaultTarget> parts = new ArrayList<>();
  private final List<Service> services = new ArrayList<>();
  private BrokerCluster brokers;
  private LocalPostgres database;
  private FaultTarget ingest;

  TestDeployment(Path folder) throws IOException {
    this.folder = folder;
    this.disk = new SmallDisk(folder);
  }

  void start(long seed, int brokerCount, int replicas, long watchedPid, boolean sharedDatabase)
      throws IOException, InterruptedException {
    database = sharedDatabase ? new LocalPostgres() : null;
    brokers = new BrokerCluster(folder, brokerCount);
    parts.addAll(brokers.parts());
    brokers.awaitAll();
    ingest = addService("ingest", "ingest", Map::of);
    addService("alert", "alert", Map::of);
    for (int replica = 0; replica < replicas; replica++) {
      var random = new Random(seed + replica);
      addService("analysis", "analysis-" + replica, () -> analysisSettings(random));
    }
    services.forEach(Service::awaitReady);

    Path home = Files.createDirectory(folder.resolve("collector"));
    String[] arguments = {
      "collect",
      "--server=" + ingestSite().url(),
      "--cluster=test",
      "--node=" + REAL_NODE,
      "--pid=" + watchedPid,
      "--spool=" + disk.resolve(REAL_NODE)
    };
    Supplier<Program> start =
        () -> Program.pinwatch(home, Map.of("PINWATCH_TOKEN", TOKEN), arguments);
    parts.add(new FaultTarget(home, start.get(), start));
  }

  /** Each start has another commit interval, and every third or so has lost its disk. */
  private static Map<String, String> analysisSettings(Random random) {
    var settings = new HashMap<String, String>();
    settings.put("PINWATCH_COMMIT_INTERVAL", COMMIT_INTERVALS.get(random.nextInt(3)));
    if (random.nextInt(3) == 0) {
      settings.put("PINWATCH_STATE_DIR", "state-" + random.nextInt(Integer.MAX_VALUE));
    }
    return settings;
  }

  private FaultTarget addService(String kind, String name, Supplier<Map<String, String>> changes)
      throws IOException {
    Path home = Files.createDirectory(folder.resolve(name));
    var environment = new HashMap<>(kafka().environment());
    environment.put("PINWATCH_TOKEN", TOKEN);
    environment.put("PINWATCH_PARTITIONS", "4");
    environment.put("PINWATCH_REPLICA", name);
    environment.put("PINWATCH_COMMIT_INTERVAL", COMMIT_INTERVALS.getFirst());
    // Low, so that catching up is rationed as on a large cluster.
    environment.put("PINWATCH_CATCH_UP_RATE", "200");
    database().ifPresent(shared -> environment.put("PINWATCH_DATABASE_URL", shared.url()));
    var service = new Service(home, kind, TOKEN, environment);
    services.add(service);
    parts.add(new FaultTarget(home, service.program(), () -> service.start(changes.get())));
    return parts.getLast();
  }

  List<FaultTarget> parts() {
    return parts;
  }

  void supervise() {
    parts.forEach(FaultTarget::supervise);
  }

  FaultTarget ingest() {
    return ingest;
  }

  /** Empty where each replica has an embedded one. */
  Optional<LocalPostgres> database() {
    return Optional.ofNullable(database);
  }

  SmallDisk disk() {
    return disk;
  }

  Kafka kafka() {
    return brokers.kafka();
  }

  HttpEndpoint ingestSite() {
    return services.get(0).site();
  }

  List<HttpEndpoint> analysisSites() {
    return services.stream().skip(2).map(Service::site).toList();
  }

  /** The values of a series, on whichever service has it. */
  List<Double> values(String series, String... labels) {
    return services.stream()
        .flatMap(service -> service.site().series(series, labels).stream())
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    parts.forEach(FaultTarget::close);
    disk.close();
    if (database != null) {
      database.close();
    }
  }
}
