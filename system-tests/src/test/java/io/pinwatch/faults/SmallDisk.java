package io.pinwatch.faults;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A tmpfs in a mount namespace of its own, reached through the process that holds it. */
final class SmallDisk implements AutoCloseable {
  private static final int BYTES = 4 << 20;
  private static final String MOUNT =
      "mount -t tmpfs -o size=" + BYTES + " tmpfs disk; echo mounted; read line";

  private final Program holder;
  private final Path top;

  SmallDisk(Path folder) throws IOException {
    Needs.program("unshare");
    Path point = Files.createDirectory(folder.resolve("disk")).toRealPath();
    holder =
        Program.start(
            folder, Map.of(), List.of("unshare", "--map-root-user", "--mount", "sh", "-ec", MOUNT));
    eventually().until(() -> !holder.output().isEmpty());
    Needs.that(holder.output().contains("mounted"), "user namespaces, to mount a small disk");
    top = Path.of("/proc/" + holder.process().pid() + "/root" + point);
  }

  Path resolve(String name) {
    return top.resolve(name);
  }

  void fill() {
    assertThatIOException().isThrownBy(() -> Files.write(resolve("filler"), new byte[2 * BYTES]));
  }

  void free() {
    assertThat(resolve("filler").toFile().delete()).isTrue();
  }

  @Override
  public void close() {
    holder.close();
  }
}
