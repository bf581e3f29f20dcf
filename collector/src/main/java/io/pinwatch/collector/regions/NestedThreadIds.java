package io.pinwatch.collector.regions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The node's ids for the threads of a process in a container, whose probe knows only its own. */
final class NestedThreadIds {
  private static final Pattern IDS = Pattern.compile("\nNSpid:\t(\\d+)(?:\t\\d+)*\t(\\d+)\n");

  private final Path tasks;
  private final Map<Integer, Integer> ids = new HashMap<>();
  private int knownThreads;

  NestedThreadIds(int pid) {
    tasks = Path.of("/proc", Integer.toString(pid), "task");
  }

  /** Gives 0 for a thread that it does not know. It looks again when the threads have grown. */
  IntUnaryOperator of(int threads) {
    if (threads > knownThreads) {
      knownThreads = threads;
      ids.clear();
      try (Stream<Path> listed = Files.list(tasks)) {
        listed.limit(2L * TableLayout.MAX_THREADS).forEach(this::learn);
      } catch (IOException | UncheckedIOException _) {
        // The process has ended.
      }
    }
    return tid -> ids.getOrDefault(tid, 0);
  }

  private void learn(Path task) {
    try {
      Matcher found = IDS.matcher(Files.readString(task.resolve("status"), ISO_8859_1));
      if (found.find()) {
        ids.put(Integer.valueOf(found.group(2)), Integer.valueOf(found.group(1)));
      }
    } catch (IOException _) {
      // The thread has ended.
    }
  }
}
