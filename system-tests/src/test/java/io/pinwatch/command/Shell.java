package io.pinwatch.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import io.pinwatch.system.Cores;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Runs shell scripts on two cores, with {@code pinwatch} on their PATH, and the PUs in $A and $B.
 */
final class Shell {
  private final Path folder;
  private final List<Integer> pus = Cores.two();

  record Result(int status, String output) {}

  Shell(Path folder) throws IOException {
    this.folder = folder;
    install(Program.CHECKOUT);
  }

  /** Makes {@code pinwatch} that of a built checkout. */
  void install(Path checkout) throws IOException {
    String launcher =
        Program.launcher(checkout).stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" "));
    Files.writeString(folder.resolve("pinwatch"), "#!/bin/bash\nexec " + launcher + " \"$@\"\n");
    Files.setPosixFilePermissions(
        folder.resolve("pinwatch"), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  int firstPu() {
    return pus.getFirst();
  }

  void compile(String name) throws IOException {
    compile(name, "gcc");
  }

  void compile(String name, String compiler) throws IOException {
    Needs.program(compiler);
    try (InputStream source = Shell.class.getResourceAsStream(name + ".c")) {
      Files.copy(source, folder.resolve(name + ".c"));
    }
    assertThat(run(compiler + " -O1 -Wall -Werror -fopenmp -pthread " + name + ".c -o " + name))
        .isEqualTo(new Result(0, ""));
  }

  Program start(String script) {
    var environment =
        Map.of(
            "PATH",
            folder + ":" + System.getenv("PATH"),
            "A",
            "" + pus.get(0),
            "B",
            "" + pus.get(1));
    return Program.start(
        folder,
        environment,
        List.of("taskset", "-c", pus.get(0) + "," + pus.get(1), "bash", "-c", script));
  }

  Result run(String script) {
    try (Program program = start(script)) {
      return new Result(program.awaitExit(), program.output());
    }
  }

  /** What {@code pinwatch run} makes of a script. */
  Run observe(String script) throws IOException {
    Files.writeString(folder.resolve("script"), script);
    Result result = run("pinwatch run --json run.json -- bash script");
    assertThat(result.status()).as(result.output()).isZero();
    return saved("run.json");
  }

  Run saved(String file) throws IOException {
    return RunJson.read(file, Files.readAllBytes(folder.resolve(file))).getFirst();
  }
}
