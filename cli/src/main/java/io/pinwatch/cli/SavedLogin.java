package io.pinwatch.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pinwatch.cli.DeviceFlow.LoginTokens;
import io.pinwatch.report.Formats;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.JsonReader;
import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.run.Addresses;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A person's tokens for one server, in a file that only they can read. */
final class SavedLogin {
  /** A token must outlast the request that carries it. */
  private static final Duration MARGIN = Duration.ofSeconds(30);

  private final ServerConnection server;
  private final Path folder;
  private final Path file;

  SavedLogin(ServerConnection server, Map<String, String> environment) {
    this.server = server;
    Path settings = Path.of(environment.getOrDefault("XDG_CONFIG_HOME", ""));
    if (!settings.isAbsolute()) {
      settings =
          Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".config");
    }
    this.folder = settings.resolve("pinwatch/logins");
    this.file = folder.resolve(Addresses.encoded(server.url()) + ".json");
  }

  boolean exists() {
    return Files.exists(file);
  }

  /** What to type to log in to this server. */
  String command() {
    return "pinwatch login --server " + server.url();
  }

  /** Renews the token first if it is about to expire. */
  String accessToken() throws InterruptedException {
    LoginTokens tokens = read();
    if (isFresh(tokens)) {
      return tokens.accessToken();
    }
    try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
      takeTurn(lock);
      return renewed().accessToken();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** A provider may take a refresh token only once, so commands must not renew at the same time. */
  private static void takeTurn(FileChannel lock) {
    try {
      lock.lock();
    } catch (IOException _) {
      // Lustre and NFS can be mounted without locks. One command at a time still works there.
    }
  }

  private LoginTokens renewed() throws InterruptedException {
    LoginTokens tokens = read();
    if (isFresh(tokens)) {
      return tokens;
    }
    String refreshToken = tokens.refreshToken();
    Optional<LoginTokens> fresh =
        refreshToken == null ? Optional.empty() : new DeviceFlow(server).refresh(refreshToken);
    save(
        fresh.orElseThrow(
            () -> new UsageException("your log-in has ended; run `" + command() + "`")));
    return fresh.orElseThrow();
  }

  private static boolean isFresh(LoginTokens tokens) {
    return System.currentTimeMillis() + MARGIN.toMillis() < tokens.expiresAt();
  }

  LoginTokens read() {
    try {
      return JsonReader.read(file.toString(), Files.readAllBytes(file), LoginTokens.class);
    } catch (IOException | ReportException e) {
      throw new UsageException(
          Formats.visible("cannot read " + file + "; run `" + command() + "`"), e);
    }
  }

  void save(LoginTokens tokens) {
    try {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Path next =
          Files.createTempFile(
              folder,
              null,
              null,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      try {
        Files.write(next, JsonWriter.bytes(tokens));
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(next);
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void delete() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private UsageException cannotWrite(IOException cause) {
    return new UsageException(
        Formats.visible("cannot write in " + folder + ", where log-ins are kept"), cause);
  }
}
