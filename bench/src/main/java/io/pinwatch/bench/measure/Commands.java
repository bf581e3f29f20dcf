package io.pinwatch.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Short programs that must end well. */
public final class Commands {
  private Commands() {}

  public static Program start(Path folder, String... command) {
    return Program.start(folder, Map.of(), List.of(command));
  }

  /** Returns its output. */
  public static String run(Path folder, String... command) {
    Program program = start(folder, command);
    finish(program);
    return program.output();
  }

  public static void finish(Program program) {
    assertThat(program.process().onExit().join().exitValue()).as(program::output).isZero();
  }

  /** Copies a resource that stands beside a class. */
  public static void unpack(Class<?> owner, String name, Path folder) throws IOException {
    try (InputStream content = Objects.requireNonNull(owner.getResourceAsStream(name))) {
      Files.copy(content, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
