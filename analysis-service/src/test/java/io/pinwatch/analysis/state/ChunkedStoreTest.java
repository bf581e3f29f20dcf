package io.pinwatch.analysis.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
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

class ChunkedStoreTest {
  private final KeyValueStore<String, byte[]> store =
      Stores.keyValueStoreBuilder(
              Stores.inMemoryKeyValueStore("shelf"), Serdes.String(), Serdes.ByteArray())
          .withLoggingDisabled()
          .build();
  private long now;
  private final ChunkedStore chunkedStore = new ChunkedStore(store, () -> now, Duration.ofDays(1));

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
      assertThat(entries).toIterable().hasSize(9).allMatch(entry -> entry.value.length < 900 << 10);
    }
    chunkedStore.delete("key");
    assertThat(store.approximateNumEntries()).isZero();
  }

  @Test
  void aFormerOwnersLateWriteChangesNothing() {
    chunkedStore.put("job/a", new byte[] {1});
    chunkedStore.put("job/gone", new byte[] {1});
    List<KeyValue<String, byte[]>> late = new ArrayList<>();
    try (var entries = store.all()) {
      entries.forEachRemaining(late::add);
    }
    // Writing a value again does not repeat its empty entries.
    late.removeIf(entry -> entry.value.length == 0);
    now = 20_000;
    var next = new ChunkedStore(store, () -> now, Duration.ofDays(1));
    next.put("job/a", new byte[] {2});
    next.delete("job/gone");

    store.putAll(late);

    assertThat(next.get("job/a")).containsExactly(2);
    assertThat(next.get("job/gone")).isNull();
    var all = new ArrayList<byte[]>();
    next.forEach("job/", all::add);
    assertThat(all).containsExactly(new byte[] {2});
  }

  @Test
  void anOwnerWhoseClockIsBehindStillWrites() {
    new ChunkedStore(store, () -> 60_000, Duration.ofDays(1)).put("key", new byte[] {1});
    chunkedStore.put("key", new byte[] {2});

    assertThat(chunkedStore.get("key")).containsExactly(2);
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
