package io.pinwatch.analysis.state;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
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
 * summary back until the next commit. So each owner writes a key under a version of its own, and
 * the highest version counts. A version is the number of owners that have written to the store, and
 * then the generation of the consumer group. The generation decides if the former owner paused
 * before its first write, so that the new one could not count it.
 *
 * <p>An empty entry follows the versions of each key. It ends their scan, which in RocksDB would
 * otherwise step over every deleted key up to the next live one.
 */
final class FencedStore {
  private static final char VERSION = '\0';
  private static final char END = '\1';
  private static final int SUFFIX = 1 + 2 * Long.BYTES;

  /** Every owner writes this key first, so that the next finds its version. */
  private static final String OWNER = "~owner";

  private static final int GENERATION_BITS = 24;

  /** Above the versions of release 0.1.0, which were epoch milliseconds. */
  private static final long FIRST_VERSION = 1L << 48;

  private final KeyValueStore<String, byte[]> store;
  private final int generation;
  private @Nullable String suffix;

  FencedStore(KeyValueStore<String, byte[]> store, int generation) {
    this.store = store;
    this.generation = generation;
  }

  private String ownSuffix() {
    if (suffix == null) {
      byte[] stored = get(OWNER);
      long last = stored == null ? FIRST_VERSION : ByteBuffer.wrap(stored).getLong();
      long step = 1L << GENERATION_BITS;
      long version = (last / step + 1) * step + generation % step;
      // Higher versions sort first.
      suffix = VERSION + HexFormat.of().toHexDigits(Long.MAX_VALUE - version);
      put(OWNER, ByteBuffer.allocate(Long.BYTES).putLong(version).array());
    }
    return Objects.requireNonNull(suffix);
  }

  byte @Nullable [] get(String key) {
    List<KeyValue<String, byte[]>> versions = versions(key);
    return versions.isEmpty() ? null : versions.getFirst().value;
  }

  void put(String key, byte[] value) {
    String own = key + ownSuffix();
    List<KeyValue<String, byte[]>> versions = versions(key);
    if (versions.isEmpty()) {
      store.put(key + END, new byte[0]);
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
          // A longer entry belongs to another key, which contains the separator.
          if (entry.key.length() == key.length() + SUFFIX) {
            versions.add(entry);
          }
        }
      }
    }
    return versions;
  }
}
