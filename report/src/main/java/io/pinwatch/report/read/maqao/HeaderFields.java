package io.pinwatch.report.read.maqao;

import io.pinwatch.run.Configuration;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code Name: value} fields above a table. Copied from a browser they run together, as in
 * {@code --bind-to coreRun Directory: .OMP_NUM_THREADS: 8}, so only known names can part them.
 */
final class HeaderFields {
  private static final Pattern NAME =
      Pattern.compile(
          "(?:((?i:Run Command|MPI Command|Run Directory|Dataset"
              + "|(?:Number|NB) (?:processes|nodes|tasks)(?: per node)?))"
              + "|((?:^[A-Z][A-Z0-9]{0,30}|OMPI?|GOMP|KMP|I_MPI|MPICH|MV2|MKL|OPENBLAS|SLURM|UCX|LD)_\\w{1,80}+))"
              + ":");

  private final Map<String, String> fields = new TreeMap<>();
  private final Map<String, String> environment = new TreeMap<>();

  /** Takes a line's fields, if it starts with one. */
  boolean take(String text) {
    String line = text.replace("**", "");
    Matcher name = NAME.matcher(line);
    boolean more = name.lookingAt();
    if (!more) {
      return false;
    }
    while (more) {
      String field = name.group(1);
      String variable = name.group(2);
      int start = name.end();
      more = name.find();
      String value = line.substring(start, more ? name.start() : line.length()).strip();
      if (field == null) {
        environment.put(variable, value);
      } else {
        fields.put(TableKind.key(field), value);
      }
    }
    return true;
  }

  Configuration configuration() {
    return new Configuration(
        field("runcommand"), field("mpicommand"), field("rundirectory"), environment);
  }

  private @Nullable String field(String key) {
    String value = fields.get(key);
    return value == null || value.isEmpty() ? null : value;
  }
}
