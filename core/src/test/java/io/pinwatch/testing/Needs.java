package io.pinwatch.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What a test needs from the machine. Its lack skips the test for a user, and fails it in CI. */
public final class Needs {
  private Needs() {}

  public static Path program(String name) {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(":"))
            .map(directory -> Path.of(directory, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), name + " on PATH");
    return found.orElseThrow();
  }

  public static void that(boolean present, String what) {
    if (System.getenv("CI") == null) {
      assumeTrue(present, "skipped: needs " + what);
    }
    assertTrue(present, "needs " + what);
  }
}
