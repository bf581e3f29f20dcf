package io.pinwatch.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A process that is there to be killed and paused. */
final class FaultTarget implements AutoCloseable {
  private final Path folder;
  private final Supplier<Program> restart;
  private Program program;
  private boolean killed;

  /** The part is named after its folder. */
  FaultTarget(Path folder, Program program, Supplier<Program> restart) {
    this.folder = folder;
    this.program = program;
    this.restart = restart;
  }

  String name() {
    return folder.getFileName().toString();
  }

  Program program() {
    return program;
  }

  void kill() {
    program.close();
    killed = true;
  }

  void start() {
    program = restart.get();
    killed = false;
  }

  void pause() {
    program.signal("STOP");
  }

  void resume() {
    program.signal("CONT");
  }

  /** Fails if it has given up by itself. Only a service that never reached Kafka may do that. */
  void supervise() {
    if (killed) {
      return;
    }
    assertThat(program.output())
        .as(name())
        .doesNotContain("The analysis has stopped", "OutOfMemoryError");
    if (!program.process().isAlive()) {
      assertThat(program.output()).as("%s has ended", name()).contains("cannot create the topics");
      start();
    }
  }

  @Override
  public void close() {
    kill();
  }
}
