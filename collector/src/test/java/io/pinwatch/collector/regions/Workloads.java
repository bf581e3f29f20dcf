package io.pinwatch.collector.regions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.Needs;
import io.pinwatch.wire.Environment;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds and starts the OpenMP programs that the probe is tested on. */
final class Workloads {
  static final Path PROBE = Path.of(System.getProperty("pinwatch.checkout"), "ompt-probe/src");

  /** A frame of one job, none of whose processes was sampled. */
  static final Frame BARE_FRAME =
      Frame.newBuilder()
          .setUptime(Long.MAX_VALUE)
          .addJobs(JobSample.newBuilder().addEnvironments(Environment.getDefaultInstance()))
          .build();

  private Workloads() {}

  static Path build(Path program, String compiler, String... flags) throws Exception {
    return build(PROBE.resolve("test/c/workloads.c"), program, compiler, flags);
  }

  static Path buildText(String source, Path program, String compiler, String... flags)
      throws Exception {
    return build(Files.writeString(Path.of(program + ".c"), source), program, compiler, flags);
  }

  private static Path build(Path source, Path program, String compiler, String... flags)
      throws Exception {
    Needs.that(LlvmRuntime.find(System.getenv()) != null, "LLVM's OpenMP runtime");
    var command = new ArrayList<>(List.of(Needs.program(compiler).toString(), "-fopenmp"));
    command.addAll(List.of(flags));
    command.addAll(List.of(source.toString(), "-o", program.toString()));
    run(Map.of(), command.toArray());
    return program;
  }

  static Process start(Map<String, String> variables, Object... command) throws Exception {
    var builder = new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList());
    builder.environment().keySet().removeIf(name -> name.matches("(G?OMP|KMP)_.*"));
    builder.environment().put("OMP_WAIT_POLICY", "passive");
    builder.environment().put("ASAN_OPTIONS", "detect_leaks=0");
    builder.environment().putAll(variables);
    return builder.redirectErrorStream(true).start();
  }

  /** Its output, once it has ended well. */
  static String run(Map<String, String> variables, Object... command) throws Exception {
    Process process = start(variables, command);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static RegionCounts region(ProcessRegions process, String function) {
    List<RegionCounts> found =
        process.getRegionsList().stream().filter(r -> r.getFunction().equals(function)).toList();
    assertThat(found).as("regions in %s among %s", function, process).hasSize(1);
    return found.getFirst();
  }
}
