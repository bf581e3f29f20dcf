package io.pinwatch.deploy;

import static io.pinwatch.system.HttpEndpoint.eventuallyWhile;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/**
 * A machine within this one, with processes and a network of its own. Programs in it can use their
 * real ports and watch every process, and they all end with it.
 */
final class Sandbox implements AutoCloseable {
  static final String SUBNET = "192.0.2.";
  static final String GATEWAY = SUBNET + 1;

  private static final String INIT =
      """
      mount -t tmpfs tmpfs /run
      ip link set lo up
      ip link add name pods type bridge
      ip address add %s/24 dev pods
      ip link set pods up
      echo ready
      read -r
      """
          .formatted(GATEWAY);

  private final Path folder;
  private final Program holder;
  private final String init;
  private final List<Program> programs = new ArrayList<>();

  Sandbox(Path folder) {
    Stream.of("unshare", "nsenter", "setpriv", "bwrap", "ip", "curl").forEach(Needs::program);
    List<String> unshare = words("unshare --net --pid --mount-proc --kill-child");
    Needs.that(
        Program.start(folder, Map.of(), join(unshare, "true")).awaitExit() == 0,
        "root, to make namespaces");
    this.folder = folder;
    this.holder = Program.start(folder, Map.of(), join(unshare, "bash", "-ec", INIT));
    awaitOutput(holder, "ready");
    this.init = "" + holder.process().children().findFirst().orElseThrow().pid();
  }

  static List<String> words(String line) {
    return List.of(line.split(" "));
  }

  static List<String> join(List<String> first, String... more) {
    return Stream.concat(first.stream(), Stream.of(more)).toList();
  }

  /** Waits until a check passes, and fails with the program's output if that ends first. */
  static void await(Program program, ThrowingRunnable check) {
    eventuallyWhile(program).untilAsserted(check);
  }

  static void awaitOutput(Program program, String text) {
    await(program, () -> assertThat(program.output()).contains(text));
  }

  Path folder() {
    return folder;
  }

  /** A new folder that any user may write to. */
  Path folderWith(Map<String, String> files) throws IOException {
    Path volume = Files.createTempDirectory(folder, "volume");
    for (var file : files.entrySet()) {
      Files.writeString(volume.resolve(file.getKey()), file.getValue());
    }
    return Files.setPosixFilePermissions(volume, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  /** Starts it in the sandbox's folder. */
  synchronized Program start(Map<String, String> environment, List<String> command) {
    var all = new ArrayList<>(words("nsenter --net --pid --mount --target " + init));
    all.addAll(List.of("env", "--chdir", folder.toString()));
    all.addAll(command);
    programs.add(Program.start(folder, environment, all));
    return programs.getLast();
  }

  String run(List<String> command) {
    return start(Map.of(), command).awaitSuccess();
  }

  String shell(String script) {
    return run(List.of("bash", "-eo", "pipefail", "-c", script));
  }

  /** The body of a good answer. The options are curl's. */
  String get(String url, String... options) {
    return run(join(join(words("curl -sS --fail-with-body --noproxy * -m 20"), options), url));
  }

  void awaitAnswer(String url, Program server, String... options) {
    await(server, () -> get(url, options));
  }

  @Override
  public void close() {
    holder.close();
    programs.forEach(Program::close);
  }
}
