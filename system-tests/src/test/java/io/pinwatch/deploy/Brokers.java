package io.pinwatch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import kafka.tools.StorageTool;

/** Does what the image apache/kafka does: turns variables into settings, formats and starts. */
public final class Brokers {
  private Brokers() {}

  /** Formats a folder for the broker, and returns the command that starts it. */
  public static List<String> prepare(
      Path folder, Map<String, String> variables, String... formatOptions) throws IOException {
    var settings = new Properties();
    variables.forEach(
        (name, value) -> {
          if (name.startsWith("KAFKA_") && !name.endsWith("_OPTS")) {
            settings.put(
                name.substring("KAFKA_".length()).toLowerCase(Locale.ROOT).replace('_', '.'),
                value);
          }
        });
    settings.put("log.dirs", folder.resolve("kafka").toString());
    Path file = folder.resolve("server.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    List<String> format = List.of("format", "-c", "" + file, "-t", variables.get("CLUSTER_ID"));
    assertThat(
            StorageTool.execute(
                Sandbox.join(format, formatOptions).toArray(String[]::new),
                new PrintStream(OutputStream.nullOutputStream())))
        .isZero();
    return java("kafka.Kafka", file.toString());
  }

  static void awaitListening(Sandbox sandbox, Program broker, String address, String port) {
    Sandbox.await(broker, () -> sandbox.shell(": </dev/tcp/" + address + "/" + port));
  }

  /** A class of the tests' class path, as a program. */
  static List<String> java(String... classAndArguments) {
    return Sandbox.join(
        List.of(
            Program.JAVA,
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path")),
        classAndArguments);
  }
}
