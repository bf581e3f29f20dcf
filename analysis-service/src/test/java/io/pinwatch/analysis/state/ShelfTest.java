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

class ShelfTest {
  private final KeyValueStore<String, byte[]> store =
      Stores.keyValueStoreBuilder(
              Stores.inMemoryKeyValueStore("shelf"), Serdes.String(), Serdes.ByteArray())
          .withLoggingDisabled()
          .build();
  private long now;
  private final Shelf shelf = new Shelf(store, () -> now, Duration.ofDays(1));

  @BeforeEach
  void open() {
    store.init(new MockProcessorContext<>().getStateStoreContext(), store);
  }

  @Test
  void aLargeValueIsStoredInRecordsThatKafkaTakes() {
    var large = new byte[3 << 20];
    new Random(1).nextBytes(large);
    shelf.put("key", large);
    shelf.put("key", large);

    assertThat(shelf.get("key")).isEqualTo(large);
    try (var entries = store.all()) {
      assertThat(entries).toIterable().hasSize(9).allMatch(entry -> entry.value.length < 900 << 10);
    }
    shelf.delete("key");
    assertThat(store.approximateNumEntries()).isZero();
  }

  @Test
  void aFormerOwnersLateWriteChangesNothing() {
    shelf.put("job/a", new byte[] {1});
    shelf.put("job/gone", new byte[] {1});
    List<KeyValue<String, byte[]>> late = new ArrayList<>();
    try (var entries = store.all()) {
      entries.forEachRemaining(late::add);
    }
    // Writing a value again does not repeat its empty entries.
    late.removeIf(entry -> entry.value.length == 0);
    now = 20_000;
    var next = new Shelf(store, () -> now, Duration.ofDays(1));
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
    new Shelf(store, () -> 60_000, Duration.ofDays(1)).put("key", new byte[] {1});
    shelf.put("key", new byte[] {2});

    assertThat(shelf.get("key")).containsExactly(2);
  }

  @Test
  void aValueExpiresAfterItsLastWrite() {
    shelf.put("old", new byte[1]);
    shelf.put("renewed", new byte[1]);
    now = Duration.ofDays(2).toMillis();
    shelf.put("renewed", new byte[1]);

    assertThat(shelf.expire(10)).containsExactly("old");
    assertThat(shelf.get("renewed")).isNotNull();
  }

  @Test
  void formatOneOpensAndANewerOneIsRefused() {
    String afterVersion = "0000000000000000000000000128b52ffd2003190000010203";
    new FencedStore(store, 0).put("one", HexFormat.of().parseHex("01" + afterVersion));
    new FencedStore(store, 0).put("two", HexFormat.of().parseHex("02" + afterVersion));

    assertThat(shelf.get("one")).containsExactly(1, 2, 3);
    assertThatThrownBy(() -> shelf.get("two")).hasMessageContaining("format 2");
  }
}
