package io.pinwatch.collector.regions;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds LLVM's OpenMP runtime, which also implements GCC's interface. */
final class LlvmRuntime {
  static final String HOW_TO_INSTALL =
      "install LLVM's OpenMP runtime (libomp-dev on Debian and Ubuntu, libomp on RHEL and Fedora,"
          + " llvm-openmp from conda-forge), or set PINWATCH_LIBOMP to its libomp.so";

  private LlvmRuntime() {}

  static @Nullable Path find(Map<String, String> environment) {
    String chosen = environment.get("PINWATCH_LIBOMP");
    Stream<Path> candidates =
        chosen != null
            ? Stream.of(Path.of(chosen))
            : folders(environment)
                .flatMap(
                    folder ->
                        Stream.of(Path.of(folder, "libomp.so.5"), Path.of(folder, "libomp.so")));
    return candidates
        .filter(Files::isRegularFile)
        .map(Path::toAbsolutePath)
        .findFirst()
        .orElse(null);
  }

  private static Stream<String> folders(Map<String, String> environment) {
    String[] versioned = new File("/usr/lib").list((_, name) -> name.matches("llvm-\\d\\d"));
    return Stream.of(
            Stream.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(":")),
            Stream.ofNullable(environment.get("CONDA_PREFIX")).map(prefix -> prefix + "/lib"),
            Stream.ofNullable(versioned)
                .flatMap(Stream::of)
                .sorted(Comparator.reverseOrder())
                .map(name -> "/usr/lib/" + name + "/lib"),
            Stream.of("/usr/local/lib", "/usr/lib64", "/usr/lib"))
        .flatMap(folders -> folders)
        .filter(folder -> folder.startsWith("/"));
  }
}
