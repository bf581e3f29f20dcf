package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a run was started.
 *
 * @param launch for one rank's run, the launcher's name for all ranks that it started together
 * @param argumentsKept true if its owner asked to keep the arguments, so that uploads keep them too
 */
@RecordBuilder
public record Configuration(
    @Nullable String runCommand,
    @Nullable String mpiCommand,
    @Nullable String runDirectory,
    Map<String, String> environment,
    @Nullable String launch,
    @Nullable Boolean argumentsKept)
    implements ConfigurationBuilder.With {

  public static final Configuration UNKNOWN = new Configuration(null, null, null, Map.of());

  /** A shell's word: plain characters, escaped ones and quoted parts. */
  private static final Pattern WORD =
      Pattern.compile("(?:[^\\s'\"\\\\]++|\\\\.|'[^']*+'|\"[^\"]*+\")++");

  private static final Pattern ASSIGNMENT = Pattern.compile("\\w++=");

  /** The variables of schedulers, launchers and threading libraries. */
  private static final Pattern SETTING =
      Pattern.compile(
          "(G?OMP|KMP|OMPI|I_MPI|MPI|MPICH|MV2|MKL|OPENBLAS|UCX|PMIX|PALS|TORCHELASTIC|SLURM|PBS|LSB|FLUX)_\\w+|PINWATCH_(JOB|THREADS)");

  public Configuration(
      @Nullable String runCommand,
      @Nullable String mpiCommand,
      @Nullable String runDirectory,
      Map<String, String> environment) {
    this(runCommand, mpiCommand, runDirectory, environment, null, null);
  }

  /** With the names of programs and no arguments or paths, unless they were kept on purpose. */
  public Configuration withoutArguments() {
    if (Boolean.TRUE.equals(argumentsKept)) {
      return this;
    }
    var settings = new TreeMap<>(environment);
    settings
        .entrySet()
        .removeIf(
            variable ->
                !SETTING.matcher(variable.getKey()).matches() || variable.getValue().contains("/"));
    return new Configuration(
        programOf(runCommand), programOf(mpiCommand), null, settings, launch, argumentsKept);
  }

  private static @Nullable String programOf(@Nullable String command) {
    Matcher word = WORD.matcher(command == null ? "" : command);
    while (word.find()) {
      String path = word.group();
      if (!ASSIGNMENT.matcher(path).lookingAt()) {
        int slash = path.lastIndexOf('/');
        String quote = slash > 0 && "'\"".indexOf(path.charAt(0)) >= 0 ? path.substring(0, 1) : "";
        return quote + path.substring(slash + 1);
      }
    }
    return null;
  }
}
