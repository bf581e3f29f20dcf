package io.pinwatch.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Gives a {@link FuzzTarget} the static methods that Jazzer calls. */
public final class JazzerEntry {
  private static FuzzTarget target;

  private JazzerEntry() {}

  /** The arguments are the target's class, and the corpus folder, which gets the seeds. */
  public static void fuzzerInitialize(String[] arguments) throws Exception {
    var constructor =
        Class.forName(arguments[0]).asSubclass(FuzzTarget.class).getDeclaredConstructor();
    constructor.setAccessible(true);
    target = constructor.newInstance();
    List<byte[]> seeds = target.seeds();
    for (int at = 0; at < seeds.size(); at++) {
      Files.write(Path.of(arguments[1], "seed-" + at), seeds.get(at));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    target.check(input);
  }

  public static void fuzzerTearDown() throws IOException {
    target.close();
  }
}
