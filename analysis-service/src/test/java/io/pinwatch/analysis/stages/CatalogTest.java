package io.pinwatch.analysis.stages;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.analysis.state.Shelf;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A restart on a history of a hundred runs, of which run N ended at time N. */
class CatalogTest {
  private final MockProcessorContext<String, byte[]> context = new MockProcessorContext<>();
  private final KeyValueStore<String, byte[]> store =
      Stores.keyValueStoreBuilder(
              Stores.inMemoryKeyValueStore("shelf"), Serdes.String(), Serdes.ByteArray())
          .withLoggingDisabled()
          .build();

  @BeforeEach
  void storeHistory() {
    store.init(context.getStateStoreContext(), store);
    Task task = task();
    var catalog = new Catalog(task, 100);
    for (int run = 1; run <= 100; run++) {
      String id = Integer.toString(run);
      var status =
          JobStatus.newBuilder()
              .setId(id)
              .setJob(JobIdentity.newBuilder().setId(id))
              .setEnded(true)
              .setSampledAt(run);
      catalog.put(JobIds.qualified(id, "stint"), status.build(), List.of("node"));
    }
    task.writeBack();
  }

  @Test
  void withLessRoomTheNewestAreListedAndAllAreFound() {
    var catalog = new Catalog(task(), 10);
    var claims = new Claims(catalog);

    assertThat(catalog.all()).hasSizeBetween(9, 10);
    for (int run = 1; run <= 100; run++) {
      Listing found = claims.find(Integer.toString(run));
      assertThat(found.sampledAt()).isEqualTo(run);
      assertThat(catalog.all().contains(found) || run < catalog.listedSince()).isTrue();
    }
    assertThat(catalog.listedSince()).isBetween(91L, 92L);
  }

  @Test
  void withEnoughRoomAllAreListedAgain() {
    Task cramped = task();
    new Catalog(cramped, 10);
    cramped.writeBack();

    var catalog = new Catalog(task(), 100);

    assertThat(catalog.all()).hasSize(100);
    assertThat(catalog.listedSince()).isZero();
  }

  private Task task() {
    return new Task(context, new Shelf(store, () -> 0, Duration.ofDays(1)), "sink");
  }
}
