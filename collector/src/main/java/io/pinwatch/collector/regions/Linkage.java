package io.pinwatch.collector.regions;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the loader says that a program links with, in a given environment.
 *
 * @param report the lines of {@code ldd -r}
 */
record Linkage(Path program, List<String> report) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int MOST_PROGRAMS = 4;
  private static final byte[] ELF = {0x7f, 'E', 'L', 'F'};
  private static final Pattern LIBGOMP = Pattern.compile("\\s*libgomp[-.]\\S* => (\\S+).*");
  private static final Pattern MISSING =
      Pattern.compile(
          "(?:version `|undefined symbol: )((?:G?OMP|OACC|GOACC|omp|acc)_[\\w.]+)(?:' not found)?");

  /** The command's own program, and those among its words, as in {@code mpirun ./solver}. */
  static List<Linkage> ofPrograms(List<String> command, Map<String, String> environment) {
    return command.stream()
        .flatMap(word -> program(word, environment).stream())
        .distinct()
        .filter(Linkage::isElf)
        .limit(MOST_PROGRAMS)
        .map(program -> of(program, environment))
        .toList();
  }

  private static Linkage of(Path program, Map<String, String> environment) {
    // ldd reports missing versions on standard error.
    var ldd = new ProcessBuilder("ldd", "-r", program.toString()).redirectErrorStream(true);
    ldd.environment().putAll(environment);
    return new Linkage(program, ExternalTool.linesOf(ldd, PATIENCE));
  }

  boolean isStatic() {
    return report.stream()
        .anyMatch(line -> line.contains("not a dynamic") || line.contains("statically linked"));
  }

  /** The file that it loads as GCC's runtime. */
  Optional<Path> libgomp() {
    return report.stream()
        .map(LIBGOMP::matcher)
        .filter(Matcher::matches)
        .map(line -> Path.of(line.group(1)))
        .findFirst();
  }

  /** An OpenMP symbol or version that it needs and would not get. */
  Optional<String> missing() {
    return report.stream()
        .map(MISSING::matcher)
        .filter(Matcher::find)
        .map(line -> line.group(1))
        .findFirst();
  }

  private static Optional<Path> program(String word, Map<String, String> environment) {
    Stream<File> candidates =
        word.contains("/")
            ? Stream.of(new File(word))
            : Stream.of((environment.getOrDefault("PATH", "") + ":.").split(":"))
                .map(folder -> new File(folder.isEmpty() ? "." : folder, word));
    return candidates
        .filter(file -> file.isFile() && file.canExecute())
        .map(file -> file.toPath().toAbsolutePath())
        .findFirst();
  }

  private static boolean isElf(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return Arrays.equals(bytes.readNBytes(ELF.length), ELF);
    } catch (IOException _) {
      return false;
    }
  }
}
