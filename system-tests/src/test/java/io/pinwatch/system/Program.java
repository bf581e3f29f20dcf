package io.pinwatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test started, with its output in a file. Closing kills it and its children. */
public final class Program implements AutoCloseable {
  public static final Path CHECKOUT = Path.of(System.getProperty("pinwatch.checkout"));
  public static final String JAVA = System.getProperty("java.home") + "/bin/java";

  // The launcher without its build, which must not run in the middle of Maven's.
  private static final String LAUNCH =
      "java=$1 cli=$0/cli/target; shift; source \"$0/scripts/launch.sh\"; launch \"$@\"";

  private final Process process;
  private final Path output;

  private Program(Process process, Path output) {
    this.process = process;
    this.output = output;
  }

  public static Program start(Path folder, Map<String, String> environment, List<String> command) {
    try {
      Path output = Files.createTempFile(folder, "output", ".txt");
      var builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.environment().keySet().removeIf(name -> name.matches("(PINWATCH|KAFKA|QUARKUS)_.*"));
      builder.environment().putAll(environment);
      return new Program(
          builder.redirectErrorStream(true).redirectOutput(output.toFile()).start(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The built {@code pinwatch} command. */
  public static Program pinwatch(
      Path folder, Map<String, String> environment, String... arguments) {
    return start(
        folder,
        environment,
        Stream.concat(launcher(CHECKOUT).stream(), Stream.of(arguments)).toList());
  }

  /** The words that stand for {@code pinwatch} in a built checkout. */
  public static List<String> launcher(Path checkout) {
    return List.of("bash", "-c", LAUNCH, checkout.toString(), JAVA);
  }

  public static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  /** Both its streams, so far. */
  public String output() {
    try {
      return Files.readString(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int awaitExit() {
    return process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
  }

  /** What it wrote, once it has ended well. */
  public String awaitSuccess() {
    assertThat(awaitExit()).as(this::output).isZero();
    return output();
  }

  /** Sends a signal by its name, such as STOP, which Java cannot. */
  public void signal(String name) {
    var kill = List.of("sh", "-c", "kill -%s %d".formatted(name, process.pid()));
    start(output.getParent(), Map.of(), kill).awaitSuccess();
  }

  /** Sends SIGTERM, and returns the exit status. */
  public int stop() {
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    awaitExit();
  }
}
