package io.pinwatch.collector.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A command as the kernel takes it: bytes, which need not be text in any encoding. */
public record Invocation(List<ByteString> words, Map<String, String> extraVariables) {
  /** The launcher hides variables that would change Pinwatch's own JVM behind this prefix. */
  private static final ByteString HIDDEN = ByteString.copyFromUtf8("PINWATCH_HIDDEN_");

  private static final List<ByteString> SET_BY_LAUNCHER =
      List.of(
          ByteString.copyFromUtf8("_JAVA_SR_SIGNUM="),
          ByteString.copyFromUtf8("MALLOC_ARENA_MAX="));

  /** The last arguments of this process, exactly as they were given. */
  public static Invocation ofLastArguments(int count) {
    List<ByteString> all = strings(Path.of("/proc/self/cmdline"));
    return new Invocation(all.subList(all.size() - count, all.size()), Map.of());
  }

  /**
   * The command of a running process.
   *
   * @throws UncheckedIOException if it cannot be read
   */
  public static Invocation ofProcess(Path process) {
    return new Invocation(strings(process.resolve("cmdline")), Map.of());
  }

  public Invocation with(Map<String, String> variables) {
    var all = new TreeMap<>(extraVariables);
    all.putAll(variables);
    return new Invocation(words, all);
  }

  /** With a placeholder replaced in each word. */
  public Invocation replacing(String placeholder, String value) {
    return new Invocation(
        words.stream()
            .map(
                word ->
                    ByteString.copyFrom(
                        word.toString(ISO_8859_1).replace(placeholder, value), ISO_8859_1))
            .toList(),
        extraVariables);
  }

  public String program() {
    return words.getFirst().toStringUtf8();
  }

  /** As one would type it into a shell. */
  public String typed() {
    var line = new StringJoiner(" ");
    for (ByteString bytes : words) {
      String word = bytes.toStringUtf8();
      line.add(word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
    }
    return line.toString();
  }

  /** This process's environment, with the extra variables. */
  List<ByteString> environment() {
    var entries = new ArrayList<ByteString>();
    for (ByteString own : strings(Path.of("/proc/self/environ"))) {
      ByteString entry = own.startsWith(HIDDEN) ? own.substring(HIDDEN.size()) : own;
      if (SET_BY_LAUNCHER.stream().noneMatch(own::startsWith)
          && !extraVariables.containsKey(entry.toStringUtf8().split("=", 2)[0])) {
        entries.add(entry);
      }
    }
    extraVariables.forEach(
        (name, value) -> entries.add(ByteString.copyFromUtf8(name + "=" + value)));
    return entries;
  }

  private static List<ByteString> strings(Path file) {
    try {
      String[] strings = Files.readString(file, ISO_8859_1).split("\0", -1);
      return Stream.of(strings)
          .limit(strings.length - 1L)
          .map(string -> ByteString.copyFrom(string, ISO_8859_1))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
