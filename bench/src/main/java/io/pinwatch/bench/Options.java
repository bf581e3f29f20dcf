package io.pinwatch.bench;

import io.pinwatch.bench.cluster.Cluster;
import io.pinwatch.bench.cluster.Recording;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the command line says about the parts. */
public final class Options {
  @Option(names = "--quick", description = "Short runs on small inputs: a check, not a figure.")
  private boolean quick;

  @Option(names = "--nodes", description = "The simulated nodes, for load and soak.")
  private @Nullable Integer nodes;

  @Option(names = "--threads", description = "The threads on a node, for load and collector.")
  private @Nullable Integer threads;

  @Option(names = "--jobs", description = "The jobs in the database, for history.")
  private @Nullable Integer jobs;

  @Option(names = "--database", description = "Only embedded, or only postgresql, for history.")
  private @Nullable DatabaseKind database;

  @Option(names = "--seconds", description = "How long a part lasts, or measures.")
  private @Nullable Integer seconds;

  @Option(names = "--warm-up", description = "The seconds before a part measures.")
  private @Nullable Integer warmUp;

  @Option(names = "--only", paramLabel = "REGEX", description = "The programs to run, for advice.")
  private Pattern only = Pattern.compile("");

  @Option(names = "--no-peers", description = "Measure Pinwatch alone.")
  private boolean noPeers;

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      description = "For the JVM of up, as in --jvm=-Xmx1g; repeatable.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(names = "--env", paramLabel = "NAME=VALUE", description = "For up; repeatable.")
  private Map<String, String> variables = new HashMap<>();

  public enum DatabaseKind {
    EMBEDDED,
    POSTGRESQL
  }

  /** One number for a full run, and one for a quick one. */
  public int size(int full, int ifQuick) {
    return quick ? ifQuick : full;
  }

  public int nodes(int full, int ifQuick) {
    return Objects.requireNonNullElse(nodes, size(full, ifQuick));
  }

  public int jobs(int full, int ifQuick) {
    return Objects.requireNonNullElse(jobs, size(full, ifQuick));
  }

  public List<Integer> threads(Integer... usual) {
    return threads == null ? List.of(usual) : List.of(threads);
  }

  public int seconds(int full, int ifQuick) {
    return Objects.requireNonNullElse(seconds, size(full, ifQuick));
  }

  public int warmUp(int full, int ifQuick) {
    return Objects.requireNonNullElse(warmUp, size(full, ifQuick));
  }

  public boolean has(DatabaseKind kind) {
    return database == null || database == kind;
  }

  public boolean wants(String program) {
    return only.matcher(program).find();
  }

  public boolean withPeers() {
    return !noPeers;
  }

  /** Starts {@code pinwatch up}. The command line's variables win over the given ones. */
  public RunningUp up(Path folder, Map<String, String> settings, String... arguments) {
    var environment = new HashMap<>(settings);
    environment.putAll(variables);
    if (!jvmOptions.isEmpty()) {
      // Unlike JAVA_TOOL_OPTIONS, it overrides the launcher's options.
      environment.put("_JAVA_OPTIONS", String.join(" ", jvmOptions));
    }
    return new RunningUp(folder, environment, arguments);
  }

  public Recording recordingOf(Cluster cluster) throws IOException {
    return Recording.of(cluster, Program.CHECKOUT.resolve("bench/target/recordings"));
  }
}
