package io.pinwatch.system;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One of the three services as a process of its own, set up by environment variables alone. */
public final class Service implements AutoCloseable {
  private final Path folder;
  private final String name;
  private final HttpEndpoint site;
  private final Map<String, String> environment;
  private Program program;

  /**
   * Starts it without waiting.
   *
   * @param name ingest, analysis or alert
   * @param token the one that {@link #site} sends
   */
  public Service(Path folder, String name, String token, Map<String, String> environment) {
    this.folder = folder;
    this.name = name;
    this.site = HttpEndpoint.onFreePort(token);
    this.environment = new HashMap<>(environment);
    this.environment.put("QUARKUS_HTTP_HOST", "127.0.0.1");
    this.environment.put("QUARKUS_HTTP_PORT", Integer.toString(site.port()));
    // Otherwise each kill leaves a copy of that library in /tmp. The folder is its own, since
    // RocksDB replaces the file at each start, also under a replica that is loading it.
    File library = folder.resolve("rocksdb-" + site.port()).toFile();
    library.mkdir();
    this.environment.put("ROCKSDB_SHAREDLIB_DIR", library.toString());
    start(Map.of());
  }

  /** Kills it with SIGKILL, and starts it with some variables changed. */
  public void crashAndRestart(Map<String, String> changes) {
    program.close();
    start(changes);
    awaitReady();
  }

  /** Starts it again after its end, with some variables changed, and does not wait. */
  public Program start(Map<String, String> changes) {
    environment.putAll(changes);
    Path jar = Program.CHECKOUT.resolve(name + "-service/target/quarkus-app/quarkus-run.jar");
    program =
        Program.start(
            folder,
            environment,
            List.of(
                Program.JAVA,
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-jar",
                jar.toString()));
    return program;
  }

  public void awaitReady() {
    site.awaitReady(program);
  }

  public HttpEndpoint site() {
    return site;
  }

  public Program program() {
    return program;
  }

  @Override
  public void close() {
    program.close();
  }
}
