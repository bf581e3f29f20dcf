package io.pinwatch.analysis.state;

import com.github.luben.zstd.Zstd;
import io.pinwatch.service.topics.Parts;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Values of any size in a changelogged store: versioned, compressed, in parts that fit a Kafka
 * record, and dated so that they can expire.
 *
 * <p>A value's head, which holds its first part, is written last, and further parts alternate
 * between two sets of keys. A crash therefore leaves the old value or the new one, never a mix.
 */
public final class ChunkedStore {
  private static final byte VERSION = 1;
  private static final Duration HOUR = Duration.ofHours(1);
  private static final int COMPRESSION_LEVEL = 1;
  private static final String PART = "~part/";
  private static final String DATE = "~date/";

  private final FencedStore store;
  private final KeyValueStore<String, byte[]> dates;
  private final LongSupplier clock;
  private final Duration history;

  /** Dates are rounded up to this many seconds, so that few writes need to change theirs. */
  private final long grain;

  private record Head(long date, int side, int parts, ByteBuffer first) {
    static final int BYTES = 2 + Long.BYTES + Integer.BYTES;

    static Head parse(byte[] stored) {
      var bytes = ByteBuffer.wrap(stored);
      byte version = bytes.get();
      if (version != VERSION) {
        throw new ProcessorStateException(
            "the stored state has format %d, and this release reads format %d"
                .formatted(version, VERSION));
      }
      return new Head(bytes.getLong(), bytes.get(), bytes.getInt(), bytes);
    }

    byte[] toBytes() {
      var bytes = ByteBuffer.allocate(BYTES + first.remaining());
      return bytes.put(VERSION).putLong(date).put((byte) side).putInt(parts).put(first).array();
    }
  }

  /** The generation is the consumer group's. The clock only dates values, for their expiry. */
  public ChunkedStore(
      KeyValueStore<String, byte[]> store, int generation, LongSupplier clock, Duration history) {
    this.store = new FencedStore(store, generation);
    this.dates = store;
    this.clock = clock;
    this.history = history;
    this.grain = Math.clamp(history.toSeconds() / 10, 1, HOUR.toSeconds());
  }

  public static StoreBuilder<?> store(String name) {
    return Stores.keyValueStoreBuilder(
        Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray());
  }

  public byte @Nullable [] get(String key) {
    Head head = head(key);
    return head == null ? null : read(key, head);
  }

  public void put(String key, byte[] value) {
    Head old = head(key);
    List<byte[]> parts = Parts.cut(Zstd.compress(value, COMPRESSION_LEVEL));
    long date = Math.ceilDiv(clock.getAsLong(), 1000 * grain) * grain;
    int side = old == null ? 0 : 1 - old.side();
    boolean sameDate = old != null && old.date() == date;
    if (!sameDate) {
      dates.put(dateKey(date, key), new byte[0]);
    }
    for (int i = 1; i < parts.size(); i++) {
      store.put(partKey(key, side, i), parts.get(i));
    }
    store.put(key, new Head(date, side, parts.size(), ByteBuffer.wrap(parts.getFirst())).toBytes());
    if (old != null) {
      deleteParts(key, old);
      if (!sameDate) {
        dates.delete(dateKey(old.date(), key));
      }
    }
  }

  public void delete(String key) {
    Head head = head(key);
    if (head != null) {
      store.delete(key);
      deleteParts(key, head);
      dates.delete(dateKey(head.date(), key));
    }
  }

  /** Gives each key, and a reader of its value. */
  void forEach(String prefix, BiConsumer<String, Supplier<byte[]>> action) {
    store.forEach(prefix, (key, head) -> action.accept(key, () -> read(key, Head.parse(head))));
  }

  /** Deletes values that were last written before the history begins, and returns their keys. */
  public List<String> expire(int most) {
    long firstKept = clock.getAsLong() / 1000 - history.toSeconds();
    String end = dateKey(Math.max(0, firstKept), "");
    var expired = new ArrayList<String>();
    try (var due = dates.range(DATE, end)) {
      while (due.hasNext() && expired.size() < most) {
        String date = due.next().key;
        String key = date.substring(end.length());
        Head head = head(key);
        if (head != null && head.date() < firstKept) {
          delete(key);
          expired.add(key);
        } else {
          // A crash left this date behind.
          dates.delete(date);
        }
      }
    }
    return expired;
  }

  private @Nullable Head head(String key) {
    byte[] stored = store.get(key);
    return stored == null ? null : Head.parse(stored);
  }

  private byte[] read(String key, Head head) {
    var packed = new ByteArrayOutputStream(head.first().remaining());
    packed.write(head.first().array(), Head.BYTES, head.first().remaining());
    for (int i = 1; i < head.parts(); i++) {
      packed.writeBytes(Objects.requireNonNull(store.get(partKey(key, head.side(), i))));
    }
    byte[] bytes = packed.toByteArray();
    return Zstd.decompress(bytes, Math.toIntExact(Zstd.getFrameContentSize(bytes)));
  }

  private void deleteParts(String key, Head head) {
    for (int i = 1; i < head.parts(); i++) {
      store.delete(partKey(key, head.side(), i));
    }
  }

  private static String partKey(String key, int side, int index) {
    return PART + side + "/" + index + "/" + key;
  }

  private static String dateKey(long date, String key) {
    return DATE + HexFormat.of().toHexDigits(date) + "/" + key;
  }
}
