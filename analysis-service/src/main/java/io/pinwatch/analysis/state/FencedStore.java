package io.pinwatch.analysis.state;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A store whose values a former owner of the partition cannot overwrite.
 *
 * <p>A replica that wakes from a pause writes its stale state to the changelog, even as it learns
 * that its partitions have moved. Kafka's transactions would stop that, but would also hold every
 * summary back until the next commit. So each owner writes a key under a version of its own, the
 * time at which it took over, and the newest version counts.
 *
 * <p>An empty entry follows the versions of each key. It ends their scan, which in RocksDB would
 * otherwise step over every deleted key up to the next live one.
 */
final class FencedStore {
  private static final char VERSION = '\0';
  private static final char END = '\1';
  private static final int SUFFIX = 1 + 2 * Long.BYTES;

  private final KeyValueStore<String, byte[]> store;
  private final String suffix;

  FencedStore(KeyValueStore<String, byte[]> store, long ownedSince) {
    this.store = store;
    // Newer versions sort first.
    this.suffix = VERSION + HexFormat.of().toHexDigits(Long.MAX_VALUE - ownedSince);
  }

  byte @Nullable [] get(String key) {
    List<KeyValue<String, byte[]>> versions = versions(key);
    return versions.isEmpty() ? null : versions.getFirst().value;
  }

  void put(String key, byte[] value) {
    List<KeyValue<String, byte[]>> versions = versions(key);
    String own = key + suffix;
    if (versions.isEmpty()) {
      store.put(key + END, new byte[0]);
    } else if (versions.getFirst().key.compareTo(own) < 0) {
      // The clock of an earlier owner was ahead of ours.
      own = versions.getFirst().key;
    }
    store.put(own, value);
    for (KeyValue<String, byte[]> version : versions) {
      if (!version.key.equals(own)) {
        store.delete(version.key);
      }
    }
  }

  void delete(String key) {
    versions(key).reversed().forEach(version -> store.delete(version.key));
    store.delete(key + END);
  }

  void forEach(String prefix, BiConsumer<String, byte[]> action) {
    try (var entries = store.prefixScan(prefix, new StringSerializer())) {
      String last = null;
      while (entries.hasNext()) {
        KeyValue<String, byte[]> entry = entries.next();
        if (entry.key.charAt(entry.key.length() - 1) != END) {
          String key = entry.key.substring(0, entry.key.length() - SUFFIX);
          // A former owner may have written a key that has been deleted since.
          if (!key.equals(last) && store.get(key + END) != null) {
            action.accept(key, entry.value);
          }
          last = key;
        }
      }
    }
  }

  private List<KeyValue<String, byte[]>> versions(String key) {
    var versions = new ArrayList<KeyValue<String, byte[]>>();
    if (store.get(key + END) != null) {
      try (var entries = store.range(key + VERSION, key + END)) {
        for (var entry = entries.next(); !entry.key.equals(key + END); entry = entries.next()) {
          // Otherwise it is of a longer key that holds the separator.
          if (entry.key.length() == key.length() + SUFFIX) {
            versions.add(entry);
          }
        }
      }
    }
    return versions;
  }
}
