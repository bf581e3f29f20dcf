package io.pinwatch.bench.server;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Counts what is written to the broker's log segments, also to those that it has since deleted. */
final class KafkaBytes {
  private final File logs;
  private final Map<File, Long> largest = new HashMap<>();

  KafkaBytes(Path logs) {
    this.logs = logs.toFile();
  }

  /** To be called more often than segments are deleted. */
  void look() {
    for (File partition : Objects.requireNonNull(logs.listFiles(File::isDirectory))) {
      File[] segments = partition.listFiles((_, name) -> name.endsWith(".log"));
      for (File segment : Objects.requireNonNullElse(segments, new File[0])) {
        largest.merge(segment, segment.length(), Math::max);
      }
    }
  }

  Map<String, Long> byTopic() {
    var bytes = new TreeMap<String, Long>();
    largest.forEach(
        (segment, size) -> {
          String partition = Objects.requireNonNull(segment.getParentFile()).getName();
          bytes.merge(partition.replaceFirst("-\\d+$", ""), size, Long::sum);
        });
    return bytes;
  }
}
