package io.pinwatch.testing;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A PostgreSQL server of the test's own, on the loopback address, that can be killed and paused.
 */
public final class LocalPostgres implements AutoCloseable {
  public static final String USER = "pinwatch";

  private final Path programs = programs();
  // Not the test's folder, which the server's user may not enter.
  private final Path folder = Files.createTempDirectory("postgres");
  private final List<String> settings;
  private final int port;
  private Process server;

  /** Each setting is a name, "=" and a value. */
  public LocalPostgres(String... settings) throws IOException, InterruptedException {
    this.settings = List.of(settings);
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    if (launch(
                "initdb",
                List.of(
                    "-D",
                    "data",
                    "-U",
                    USER,
                    "--auth=trust",
                    "--encoding=UTF8",
                    "--locale=C.UTF-8",
                    "--no-sync"))
            .waitFor()
        != 0) {
      throw new IOException(Files.readString(folder.resolve("log")));
    }
    start();
  }

  /** Debian keeps the server's programs off the path. */
  private static Path programs() {
    File[] versions =
        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    return Stream.of(versions)
        .map(version -> version.toPath().resolve("bin"))
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .max(Comparator.naturalOrder())
        .orElseGet(() -> Needs.program("initdb").getParent());
  }

  private static boolean isRoot() {
    return "root".equals(System.getProperty("user.name"));
  }

  private Process launch(String program, List<String> arguments) throws IOException {
    var command = new ArrayList<String>();
    if (isRoot()) {
      // The server refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(arguments);
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  public void start() throws IOException, InterruptedException {
    var arguments =
        new ArrayList<>(List.of("-D", "data", "-h", "127.0.0.1", "-p", "" + port, "-k", ""));
    settings.forEach(setting -> arguments.addAll(List.of("-c", setting)));
    server = launch("postgres", arguments);
    while (launch(
                "pg_isready",
                List.of("-q", "-h", "127.0.0.1", "-p", "" + port, "-U", USER, "-d", "postgres"))
            .waitFor()
        != 0) {
      if (!server.isAlive()) {
        throw new IOException(Files.readString(folder.resolve("log")));
      }
      Thread.sleep(50);
    }
  }

  public String jdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  /** For PINWATCH_DATABASE_URL. */
  public String url() {
    return "postgresql://" + USER + "@127.0.0.1:" + port + "/postgres";
  }

  /** Runs statements that return nothing. */
  public void execute(String sql) throws IOException, InterruptedException {
    if (launch("psql", List.of("-X", "-c", sql, url())).waitFor() != 0) {
      throw new IOException(Files.readString(folder.resolve("log")));
    }
  }

  /** Sends a signal such as STOP to the server and all of its processes. */
  public void signal(String name) throws IOException, InterruptedException {
    // The server first, so that it starts no further ones.
    signal(name, List.of(server.toHandle()));
    signal(name, server.descendants().toList());
  }

  private static void signal(String name, List<ProcessHandle> processes)
      throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of("kill", "-" + name));
    processes.forEach(process -> command.add("" + process.pid()));
    new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor();
  }

  /** Ends it as a crash does: with no checkpoint, so the next start recovers from its log. */
  public void kill() throws IOException, InterruptedException {
    if (server.isAlive()) {
      signal("CONT");
      signal("QUIT", List.of(server.toHandle()));
      server.waitFor();
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    kill();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
