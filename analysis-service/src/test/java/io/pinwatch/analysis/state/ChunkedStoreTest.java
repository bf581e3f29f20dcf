package io.pinwatch.analysis.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkedStoreTest {
  private final KeyValueStore<String, byte[]> store =
      Stores.keyValueStoreBuilder(
              Stores.inMemoryKeyValueStore("shelf"), Serdes.String(), Serdes.ByteArray())
          .withLoggingDisabled()
          .build();
  private long now;
  private final ChunkedStore chunkedStore = owner(7);

  private ChunkedStore owner(int generation) {
    return new ChunkedStore(store, generation, () -> now, Duration.ofDays(1));
  }

  @BeforeEach
  void open() {
    store.init(new MockProcessorContext<>().getStateStoreContext(), store);
  }

  @Test
  void aLargeValueIsStoredInRecordsThatKafkaTakes() {
    var large = new byte[3 << 20];
    new Random(1).nextBytes(large);
    chunkedStore.put("key", large);
    chunkedStore.put("key", large);

    assertThat(chunkedStore.get("key")).isEqualTo(large);
    try (var entries = store.all()) {
      assertThat(entries)
          .toIterable()
          .hasSize(11)
          .allMatch(entry -> entry.value.length < 900 << 10);
    }
    chunkedStore.delete("key");
    assertThat(entries()).allMatch(entry -> entry.key.startsWith("~owner"));
  }

  /** A consumer group that was deleted counts its generations anew. */
  @ParameterizedTest
  @ValueSource(ints = {8, 7, 1})
  void aFormerOwnersLateWriteChangesNothingWhateverTheClocksSay(int generation) {
    now = 20_000;
    chunkedStore.put("job/a", new byte[] {1});
    chunkedStore.put("job/gone", new byte[] {1});
    List<KeyValue<String, byte[]>> late = entries();
    // Writing a value again does not repeat its empty entries.
    late.removeIf(entry -> entry.value.length == 0);
    now = 0;
    ChunkedStore next = owner(generation);
    next.put("job/a", new byte[] {2});
    next.delete("job/gone");

    store.putAll(late);

    assertThat(next.get("job/a")).containsExactly(2);
    assertThat(next.get("job/gone")).isNull();
    var all = new ArrayList<byte[]>();
    next.forEach("job/", (_, value) -> all.add(value.get()));
    assertThat(all).containsExactly(new byte[] {2});
  }

  @Test
  void anOwnerThatPausedBeforeItsFirstWriteIsFencedToo() {
    chunkedStore.put("key", new byte[] {1});
    List<KeyValue<String, byte[]>> late = entries();
    late.forEach(entry -> store.delete(entry.key));
    owner(8).put("key", new byte[] {2});

    store.putAll(late);

    assertThat(owner(9).get("key")).containsExactly(2);
  }

  @Test
  void aLateWriteUnderAVersionThatIsATimeChangesNothing() {
    chunkedStore.put("key", new byte[] {2});
    long millis = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();
    store.put("key\0" + HexFormat.of().toHexDigits(Long.MAX_VALUE - millis), new byte[] {99});

    assertThat(chunkedStore.get("key")).containsExactly(2);
  }

  private List<KeyValue<String, byte[]>> entries() {
    var all = new ArrayList<KeyValue<String, byte[]>>();
    try (var entries = store.all()) {
      entries.forEachRemaining(all::add);
    }
    return all;
  }

  @Test
  void aValueExpiresAfterItsLastWrite() {
    chunkedStore.put("old", new byte[1]);
    chunkedStore.put("renewed", new byte[1]);
    now = Duration.ofDays(2).toMillis();
    chunkedStore.put("renewed", new byte[1]);

    assertThat(chunkedStore.expire(10)).containsExactly("old");
    assertThat(chunkedStore.get("renewed")).isNotNull();
  }

  @Test
  void formatOneOpensAndANewerOneIsRefused() {
    String afterVersion = "0000000000000000000000000128b52ffd2003190000010203";
    new FencedStore(store, 0).put("one", HexFormat.of().parseHex("01" + afterVersion));
    new FencedStore(store, 0).put("two", HexFormat.of().parseHex("02" + afterVersion));

    assertThat(chunkedStore.get("one")).containsExactly(1, 2, 3);
    assertThatThrownBy(() -> chunkedStore.get("two")).hasMessageContaining("format 2");
  }
}
