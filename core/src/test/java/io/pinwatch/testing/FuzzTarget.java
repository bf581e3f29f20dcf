package io.pinwatch.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * What must hold for any input of a parser. As a test it gets its seeds, seeded damage to them, and
 * whatever once broke it. {@code scripts/fuzz} has Jazzer search for more.
 */
public abstract class FuzzTarget implements AutoCloseable {
  private static final List<String> FILLERS =
      List.of("", "\t", "\n", "0", "9", ".", "-", "\0", "\377", "2147483648", "9".repeat(20));

  private Path folder;

  protected abstract List<byte[]> seeds() throws Exception;

  protected abstract void check(byte[] input) throws Exception;

  @Example
  public void seedsPass() throws Exception {
    for (byte[] seed : seeds()) {
      check(seed);
    }
  }

  @Example
  public void pastFindingsPass() throws Exception {
    File[] findings = new File("src/test/findings", getClass().getSimpleName()).listFiles();
    for (File finding : findings == null ? new File[0] : findings) {
      check(Files.readAllBytes(finding.toPath()));
    }
  }

  @Property(tries = 1000, seed = "1", shrinking = ShrinkingMode.OFF)
  public void damagedSeedsPass(@ForAll long damage) throws Exception {
    var random = new Random(damage);
    List<byte[]> seeds = seeds();
    var input = new StringBuilder(new String(seeds.get(random.nextInt(seeds.size())), ISO_8859_1));
    do {
      int at = random.nextInt(input.length() + 1);
      if (random.nextBoolean()) {
        input.replace(at, at + 1, Character.toString(random.nextInt(256)));
      } else {
        input.replace(at, at + random.nextInt(12), FILLERS.get(random.nextInt(FILLERS.size())));
      }
    } while (random.nextBoolean());
    check(input.toString().getBytes(ISO_8859_1));
  }

  protected static List<byte[]> texts(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }

  /** Form feeds part an input into several files. */
  protected static List<byte[]> pieces(byte[] input) {
    return Stream.of(new String(input, ISO_8859_1).split("\f", -1))
        .map(piece -> piece.getBytes(ISO_8859_1))
        .toList();
  }

  /** A folder that holds the pieces of the input under these paths, and none that it lacks. */
  protected Path asFiles(byte[] input, List<String> paths) throws IOException {
    folder = folder == null ? Files.createTempDirectory("fuzz") : folder;
    List<byte[]> pieces = pieces(input);
    for (int at = 0; at < paths.size(); at++) {
      Path file = folder.resolve(paths.get(at));
      if (!Files.deleteIfExists(file) && !Files.exists(file.getParent())) {
        Files.createDirectories(file.getParent());
      }
      if (at < pieces.size()) {
        Files.write(file, pieces.get(at));
      }
    }
    return folder;
  }

  @Override
  public void close() throws IOException {
    if (folder != null) {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }
}
