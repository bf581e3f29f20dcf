package io.pinwatch.faults;

import io.pinwatch.system.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A real job of one thread, which computes a little five times a second until it is told to rest.
 */
final class LightJob implements AutoCloseable {
  static final String JOB = "workload";

  private static final String SCRIPT =
      "until read -rt 0.2; (($? == 1)); do for ((i = 0; i < 3000; i++)); do :; done; done; kill -STOP $$";

  private final Program program;

  LightJob(Path folder) {
    program = Program.start(folder, Map.of("PINWATCH_JOB", JOB), List.of("bash", "-c", SCRIPT));
  }

  long pid() {
    return program.process().pid();
  }

  void rest() throws IOException {
    program.process().getOutputStream().close();
  }

  /** The kernel's own count. */
  double cpuSeconds() throws IOException {
    String counters = Files.readString(Path.of("/proc/" + pid() + "/schedstat"));
    return Long.parseLong(counters.substring(0, counters.indexOf(' '))) / 1e9;
  }

  @Override
  public void close() {
    program.close();
  }
}
