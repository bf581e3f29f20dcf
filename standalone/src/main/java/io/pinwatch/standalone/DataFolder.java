package io.pinwatch.standalone;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;

/** Where {@code up} keeps everything. One process has it at a time, and only its owner reads it. */
final class DataFolder implements AutoCloseable {
  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static Path usual() {
    String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (state.isEmpty() ? Path.of(home, ".local/state") : Path.of(state))
        .resolve("pinwatch/up");
  }

  static DataFolder open(Path root) {
    try {
      Files.createDirectories(root);
      FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
      if (lock.tryLock() == null) {
        throw new StartupException(
            "another pinwatch up uses " + root + "; stop it, or choose another --data");
      }
      var folder = new DataFolder(root.toAbsolutePath(), lock);
      Optional<String> full = folder.disk().tooLittleToStart();
      if (full.isPresent()) {
        throw new StartupException(full.get());
      }
      return folder;
    } catch (IOException e) {
      throw new StartupException(cannotWrite(root, e));
    }
  }

  DiskSpace disk() {
    return new DiskSpace(root);
  }

  static String cannotWrite(Path root, IOException failure) {
    return "cannot write to the data folder %s (%s); choose another --data"
        .formatted(root, why(failure));
  }

  private static String why(IOException failure) {
    return switch (failure) {
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "it is a file";
      case FileSystemException e ->
          Objects.requireNonNullElse(e.getReason(), "it cannot be created");
      default -> String.valueOf(failure.getMessage());
    };
  }

  /** A folder inside, closed to other users. */
  Path folder(String name) throws IOException {
    return Files.createDirectories(
        root.resolve(name),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  Path tokenFile() {
    return root.resolve("token");
  }

  /** The same at every start, so that browsers and Prometheus stay logged in. */
  String token() throws IOException {
    if (!Files.exists(tokenFile()) || Files.size(tokenFile()) == 0) {
      // A temporary file is readable by its owner alone.
      Path fresh = Files.writeString(Files.createTempFile(root, "token", null), secret() + "\n");
      Files.move(fresh, tokenFile(), StandardCopyOption.ATOMIC_MOVE);
    }
    return Files.readString(tokenFile()).strip();
  }

  static String secret() {
    var bytes = new byte[20];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
