package io.pinwatch.analysis.state;

import io.pinwatch.service.FailureGuard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Objects of one kind that stay in memory while they are in use, since they cost too much to
 * serialise for each record. {@link #writeBack} puts the changed ones in the store.
 *
 * <p>Only the stream's thread changes anything. Every caller but {@code writeBack} holds the lock.
 */
public final class WriteBackCache<T> {
  private final ChunkedStore chunkedStore;
  private final Object lock;
  private final FailureGuard guard;
  private final String prefix;
  private final Function<T, byte[]> toBytes;
  private final Function<byte[], T> parse;
  private final Map<String, Entry> live = new HashMap<>();

  private final class Entry {
    @Nullable T value;
    boolean changed;
    boolean used;

    Entry(@Nullable T value) {
      this.value = value;
    }
  }

  public WriteBackCache(
      ChunkedStore chunkedStore,
      Object lock,
      FailureGuard guard,
      String kind,
      Function<T, byte[]> toBytes,
      Function<byte[], T> parse) {
    this.chunkedStore = chunkedStore;
    this.lock = lock;
    this.guard = guard;
    this.prefix = kind + "/";
    this.toBytes = toBytes;
    this.parse = parse;
  }

  /** For the stream's thread. After a change to the object, {@link #put} it. */
  public @Nullable T get(String key) {
    Entry entry = live.computeIfAbsent(key, _ -> new Entry(load(key)));
    entry.used = true;
    return entry.value;
  }

  /** A snapshot for any thread, to be read without the lock. It caches nothing. */
  public byte @Nullable [] bytes(String key) {
    Entry entry = live.get(key);
    return entry == null ? chunkedStore.get(prefix + key) : serialise(entry);
  }

  /** Null removes the object. */
  public void put(String key, @Nullable T value) {
    Entry entry = live.computeIfAbsent(key, _ -> new Entry(null));
    entry.value = value;
    entry.changed = true;
    entry.used = true;
  }

  public void forEachStored(Consumer<T> action) {
    forEachStored("", action);
  }

  /** As they were at the last write-back. */
  public void forEachStored(String keyStart, Consumer<T> action) {
    chunkedStore.forEach(
        prefix + keyStart,
        (key, bytes) -> guard.run(key, () -> action.accept(parse.apply(bytes.get()))));
  }

  /** The object's key, if a key of the store is of this kind. */
  public @Nullable String keyOf(String storeKey) {
    return storeKey.startsWith(prefix) ? storeKey.substring(prefix.length()) : null;
  }

  /** Also drops the objects unused since the last time. It holds the lock for one at a time. */
  public void writeBack() {
    for (String key : List.copyOf(live.keySet())) {
      Entry entry = Objects.requireNonNull(live.get(key));
      if (entry.changed) {
        guard.run(prefix + key, () -> store(key, entry));
      } else if (!entry.used) {
        synchronized (lock) {
          live.remove(key);
        }
      }
      entry.changed = false;
      entry.used = false;
    }
  }

  private void store(String key, Entry entry) {
    byte[] bytes;
    synchronized (lock) {
      bytes = serialise(entry);
    }
    if (bytes == null) {
      chunkedStore.delete(prefix + key);
    } else {
      chunkedStore.put(prefix + key, bytes);
    }
  }

  private byte @Nullable [] serialise(Entry entry) {
    return entry.value == null ? null : toBytes.apply(entry.value);
  }

  private @Nullable T load(String key) {
    byte[] bytes = chunkedStore.get(prefix + key);
    return bytes == null ? null : parse.apply(bytes);
  }
}
