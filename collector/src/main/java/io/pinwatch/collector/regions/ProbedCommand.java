package io.pinwatch.collector.regions;

import io.pinwatch.run.Run;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the regions of a command that this user is about to start. */
public final class ProbedCommand implements AutoCloseable {
  private static final String TOOLS = "OMP_TOOL_LIBRARIES";
  private static final String LIBRARIES = "LD_LIBRARY_PATH";

  private final ProbeFolder folder;
  private final SourceLines lines = new SourceLines();
  private final RegionTables tables;
  private final Map<String, String> variables = new HashMap<>();
  private final Optional<String> obstacle;

  /**
   * Prepares for the command.
   *
   * @param environment what the command would get without the probe
   * @throws IOException with a message that tells the user what to do
   */
  public ProbedCommand(List<String> command, Map<String, String> environment) throws IOException {
    Path temporary = Path.of(environment.getOrDefault("TMPDIR", "/tmp"));
    if (!Files.isDirectory(temporary) || !Files.isWritable(temporary)) {
      throw new IOException(
          "the probe cannot write to the temporary folder; set TMPDIR to another");
    }
    folder = new ProbeFolder(Files.createTempDirectory(temporary, "pinwatch-"));
    try {
      tables = RegionTables.forOwnCommand(folder, lines);
    } catch (IOException e) {
      folder.delete();
      throw e;
    }
    // The runtime takes the first tool that answers.
    putFirst(TOOLS, folder.library(), environment);
    if (folder.hasStandIn()) {
      putFirst(LIBRARIES, folder.standIn(), environment);
    }
    var probed = new HashMap<>(environment);
    probed.putAll(variables);
    List<Linkage> programs = Linkage.ofPrograms(command, probed);
    Optional<String> unfit =
        programs.stream().flatMap(program -> unfitForStandIn(program).stream()).findFirst();
    if (unfit.isPresent()) {
      variables.remove(LIBRARIES);
    }
    obstacle =
        "disabled".equalsIgnoreCase(environment.get("OMP_TOOL"))
            ? Optional.of("OMP_TOOL=disabled stops the probe from loading; unset it")
            : unfit.or(() -> programs.stream().flatMap(p -> obstacle(p).stream()).findFirst());
  }

  /** To set in the command's environment. */
  public Map<String, String> variables() {
    return Map.copyOf(variables);
  }

  /** Why no regions will come, and what to do about it, if that is known beforehand. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  /** The same for a command that has ended without any. */
  public String whyNone() {
    return obstacle.orElse(
        "the command entered no parallel region on this machine, or its OpenMP runtime reports"
            + " none, as with a libgomp that is linked statically or bundled"
            + (folder.hasStandIn() ? "" : ". For GCC's programs, " + LlvmRuntime.HOW_TO_INSTALL));
  }

  public Frame addTo(Frame frame) {
    return tables.addTo(frame);
  }

  /** Places the ended command's regions in its sources. */
  public Run locate(Run run) {
    return lines.addTo(run);
  }

  private void putFirst(String variable, Path entry, Map<String, String> environment) {
    String others = environment.getOrDefault(variable, "");
    variables.put(variable, others.isEmpty() ? entry.toString() : entry + ":" + others);
  }

  /** A program that LLVM's runtime cannot serve must still run, so it keeps its own. */
  private Optional<String> unfitForStandIn(Linkage linkage) {
    return linkage
        .libgomp()
        .filter(file -> file.startsWith(folder.standIn()))
        .flatMap(_ -> linkage.missing())
        .map(
            symbol ->
                "%s needs %s, which the installed LLVM OpenMP runtime lacks, so it keeps GCC's, which reports no regions; set PINWATCH_LIBOMP to a newer libomp.so, or build it with clang"
                    .formatted(linkage.program().getFileName(), symbol));
  }

  private Optional<String> obstacle(Linkage linkage) {
    Path name = linkage.program().getFileName();
    if (linkage.isStatic()) {
      return Optional.of(
          name + " is linked statically, so it cannot load the probe; link it without -static");
    }
    return linkage
        .libgomp()
        .filter(file -> !file.startsWith(folder.standIn()))
        .map(
            _ ->
                folder.hasStandIn()
                    ? "%s always loads its own libgomp, which reports no regions; link it with -Wl,--enable-new-dtags, or build it with clang"
                        .formatted(name)
                    : "%s uses GCC's libgomp, which reports no regions; %s"
                        .formatted(name, LlvmRuntime.HOW_TO_INSTALL));
  }

  @Override
  public void close() {
    try {
      tables.close();
      folder.delete();
    } catch (IOException | RuntimeException _) {
      // A folder that is left behind must not cost the user the run's report.
    }
  }
}
