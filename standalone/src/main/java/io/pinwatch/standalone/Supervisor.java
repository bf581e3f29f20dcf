package io.pinwatch.standalone;

import io.pinwatch.collector.Collector;
import io.pinwatch.collector.CollectorSettings;
import io.pinwatch.collector.delivery.Spool;
import io.pinwatch.collector.regions.ProbeFolder;
import io.pinwatch.collector.regions.RegionTables;
import io.pinwatch.collector.sampling.Scope;
import io.pinwatch.service.Urls;
import io.pinwatch.service.access.Role;
import io.pinwatch.service.access.Tokens;
import io.pinwatch.standalone.demo.Demo;
import io.pinwatch.wire.Frame;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.common.utils.Exit;
import org.jspecify.annotations.Nullable;
import org.rocksdb.NativeLibraryLoader;

/** Starts the broker, the services, the collector and the demo, and stops them in reverse. */
final class Supervisor {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration DISK_CHECK = Duration.ofMillis(500);

  private final Up options;
  private final DataFolder data;
  private final String site;
  private final String givenToken = System.getenv().getOrDefault("PINWATCH_TOKEN", "").strip();
  private final String token;
  private final Path log;
  private final Deque<Runnable> watchers = new ArrayDeque<>();
  private final CompletableFuture<Integer> outcome = new CompletableFuture<>();
  private String regionsHint = "";

  Supervisor(Up options, DataFolder data) throws IOException {
    this.options = options;
    this.data = data;
    this.site = "http://127.0.0.1:" + options.port;
    this.token = givenToken.isEmpty() ? data.token() : givenToken;
    this.log = data.folder("log").resolve("pinwatch.log");
    if (!token.matches("[!-~]+")) {
      throw new StartupException("the token must be printable ASCII without spaces");
    }
  }

  /** Returns the exit status, once it is time to stop. */
  int run() throws IOException {
    // Until Quarkus has set logging up, every level is on.
    Logger.getLogger("").setLevel(Level.WARNING);
    var broker = new Broker(data.folder("kafka"));
    configure(broker);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(broker)));
    // Kafka ends the process without a word when it cannot write.
    Exit.setHaltProcedure((_, _) -> abort("Kafka has failed; see " + log));
    Thread.ofPlatform().daemon().name("disk").start(this::watchDisk);
    inBackground("Kafka", broker::start);
    inBackground("the services", this::serve);
    inBackground("the collector", this::watch);
    return outcome.join();
  }

  private void configure(Broker broker) throws IOException {
    broker.clientSettings().forEach((name, value) -> System.setProperty("kafka." + name, value));
    // The clients start before the broker, and should notice soon when it is there.
    System.setProperty("kafka.reconnect.backoff.max.ms", "100");
    System.setProperty("kafka.retry.backoff.ms", "20");
    for (Role role : Role.values()) {
      System.setProperty("pinwatch." + role.id() + "-token", token);
    }
    if (!options.alertmanagers.isEmpty()) {
      System.setProperty("pinwatch.alertmanager", String.join(",", options.alertmanagers));
    }
    System.setProperty(
        "pinwatch.public-url", System.getenv().getOrDefault("PINWATCH_PUBLIC_URL", site));
    System.setProperty("pinwatch.state-dir", data.folder("state").toString());
    System.setProperty("quarkus.http.host", "127.0.0.1");
    System.setProperty("quarkus.http.port", Integer.toString(options.port));
    System.setProperty("quarkus.log.file.path", log.toString());
    System.setProperty("vertx.cacheDirBase", data.folder("cache").toString());
    // Quarkus would read the .env file of whichever project the user happens to stand in.
    System.setProperty("user.dir", data.folder("state").toString());
  }

  private void serve() throws IOException {
    // Left to itself, RocksDB leaves a new copy of its library in /tmp at every start.
    NativeLibraryLoader.getInstance().loadLibrary(data.folder("cache").toString());
    // SQLite leaves one whenever it is killed.
    Path sqlite = data.folder("cache/sqlite");
    PathUtils.cleanDirectory(sqlite);
    System.setProperty("org.sqlite.tmpdir", sqlite.toString());
    Quarkus.run(null, this::servicesEnded);
  }

  private void watch() throws InterruptedException, IOException {
    Services.awaitReady();
    Services.onLogFailure(this::abortIfDiskIsFull);
    synchronized (watchers) {
      if (outcome.isDone()) {
        return;
      }
      var settings =
          new CollectorSettings(
              URI.create(site),
              () -> token,
              cluster(),
              null,
              scope(),
              data.folder("spool"),
              Spool.DEFAULT_MIB);
      watchers.push(Collector.start(settings, offerProbe())::close);
      Services.markWatching(this::stopWatching);
      greet();
      if (options.demo) {
        watchers.push(Demo.start()::close);
      }
    }
  }

  private UnaryOperator<Frame> offerProbe() {
    try {
      var folder = new ProbeFolder(data.folder("probe"));
      RegionTables tables = RegionTables.forNode(folder);
      watchers.push(tables::close);
      regionsHint = "export OMP_TOOL_LIBRARIES=" + folder.library();
      return tables::addTo;
    } catch (IOException e) {
      regionsHint = "no regions: " + e.getMessage();
      return UnaryOperator.identity();
    }
  }

  private static String cluster() {
    return System.getenv().getOrDefault("PINWATCH_CLUSTER", "default");
  }

  private Scope scope() {
    if (options.demo) {
      return new Scope.Tree(Math.toIntExact(ProcessHandle.current().pid()));
    }
    return options.pid == null ? Scope.User.current() : new Scope.Tree(options.pid);
  }

  private void greet() {
    // A token that the user keeps secret stays out of the terminal and its logs.
    String key = givenToken.isEmpty() ? token : Tokens.sessionOf(token);
    System.out.printf(
        """
        Pinwatch is up. Ctrl-C stops it.
          Open     %s
          Metrics  %s/metrics, with the bearer token in %s
          OpenMP   %s
        """,
        Urls.toLogIn(site, key),
        site,
        givenToken.isEmpty() ? data.tokenFile() : "PINWATCH_TOKEN",
        regionsHint);
  }

  private void watchDisk() {
    while (true) {
      data.disk().tooLittleToRun().ifPresent(this::abort);
      LockSupport.parkNanos(DISK_CHECK.toNanos());
    }
  }

  private void abortIfDiskIsFull() {
    data.disk().isToBlame().ifPresent(this::abort);
  }

  /** Ends at once, since an orderly stop writes too. The next start recovers, as after a kill. */
  private synchronized void abort(String reason) {
    Runtime.getRuntime().halt(Up.refuse(data.disk().isToBlame().orElse(reason)));
  }

  private void servicesEnded(int status, @Nullable Throwable failure) {
    if (failure == null) {
      outcome.complete(0);
    } else {
      fail("the services", failure);
    }
  }

  private interface Start {
    void run() throws Exception;
  }

  private void inBackground(String what, Start start) {
    Runnable guarded =
        () -> {
          try {
            start.run();
          } catch (Exception | LinkageError e) {
            fail(what, e);
          }
        };
    Thread.ofPlatform().name(what).start(guarded);
  }

  private void fail(String what, Throwable failure) {
    abortIfDiskIsFull();
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    if (!outcome.isDone()) {
      outcome.complete(Up.refuse("%s did not start: %s; see %s".formatted(what, reason, log)));
    }
  }

  private void stopWatching() {
    synchronized (watchers) {
      while (!watchers.isEmpty()) {
        watchers.pop().run();
      }
    }
  }

  private void stop(Broker broker) {
    outcome.complete(0);
    int status = outcome.join();
    try (broker) {
      stopWatching();
      Services.awaitStopped(PATIENCE);
    } catch (Exception e) {
      status = Up.refuse("did not stop cleanly: " + e);
    }
    // Ctrl-C is the usual way to stop, but the JVM would report it as a failure.
    Runtime.getRuntime().halt(status);
  }
}
