package io.pinwatch.collector.regions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * All that a job needs for its regions to be counted: the probe, the socket that the probe finds
 * beside itself, and a link by which LLVM's runtime can stand in for GCC's.
 */
public record ProbeFolder(Path path) {
  private static final String LIBRARY = "libpinwatch-probe.so";
  private static final String RESOURCES = "/io/pinwatch/probe/";

  public ProbeFolder {
    path = path.toAbsolutePath();
  }

  /** The value for OMP_TOOL_LIBRARIES. */
  public Path library() {
    return path.resolve(LIBRARY);
  }

  /** The folder to put first in LD_LIBRARY_PATH. The probe knows it by its name. */
  public Path standIn() {
    return path.resolve("llvm-as-libgomp");
  }

  public boolean hasStandIn() {
    return Files.exists(standInLink());
  }

  Path socket() {
    return path.resolve("probe.sock");
  }

  /** Writes the probe and the link. The exception's message tells a user what to do. */
  void fill() throws IOException {
    byte[] probe = probe();
    createForAll(path);
    if (Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException("anybody may write to " + path + ", from which jobs would load code");
    }
    // A rename leaves the old file to the jobs that have it mapped.
    Path next = Files.write(Files.createTempFile(path, "probe", null), probe);
    Files.setPosixFilePermissions(next, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.move(next, library(), StandardCopyOption.ATOMIC_MOVE);
    if (!Files.isExecutable(library())) {
      throw new IOException(
          path
              + " is on a file system that is mounted noexec; choose another folder (TMPDIR for `run`)");
    }
    Path runtime = LlvmRuntime.find(System.getenv());
    if (runtime != null) {
      createForAll(standIn());
      Files.deleteIfExists(standInLink());
      Files.createSymbolicLink(standInLink(), runtime);
    }
  }

  public void delete() throws IOException {
    for (Path file : List.of(standInLink(), standIn(), library(), socket(), path)) {
      Files.deleteIfExists(file);
    }
  }

  private Path standInLink() {
    return standIn().resolve("libgomp.so.1");
  }

  private static void createForAll(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.setPosixFilePermissions(
          Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  private static byte[] probe() throws IOException {
    String architecture = System.getProperty("os.arch");
    String folder = RESOURCES + architecture + "/";
    try (InputStream library = ProbeFolder.class.getResourceAsStream(folder + LIBRARY);
        InputStream excuse = ProbeFolder.class.getResourceAsStream(folder + "missing.txt")) {
      if (library != null) {
        return library.readAllBytes();
      }
      throw new IOException(
          excuse == null
              ? "this Pinwatch has no OpenMP probe for " + architecture + "; build it here"
              : "Pinwatch was built without its OpenMP probe, because "
                  + new String(excuse.readAllBytes(), UTF_8).strip()
                  + ", and build it again with `./mvnw -DskipTests package`");
    }
  }
}
