package io.pinwatch.analysis.stages;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.analysis.state.ChunkedStore;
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
class RunListTest {
  private final MockProcessorContext<String, byte[]> context = new MockProcessorContext<>();
  private final KeyValueStore<String, byte[]> store =
      Stores.keyValueStoreBuilder(
              Stores.inMemoryKeyValueStore("shelf"), Serdes.String(), Serdes.ByteArray())
          .withLoggingDisabled()
          .build();

  @BeforeEach
  void storeHistory() {
    store.init(context.getStateStoreContext(), store);
    StageContext task = task();
    var runList = new RunList(task, 100);
    for (int run = 1; run <= 100; run++) {
      String id = Integer.toString(run);
      var status =
          JobStatus.newBuilder()
              .setId(id)
              .setJob(JobIdentity.newBuilder().setId(id))
              .setEnded(true)
              .setSampledAt(run);
      runList.put(JobIds.qualified(id, "stint"), status.build(), List.of("node"));
    }
    task.writeBack();
  }

  @Test
  void withLessRoomTheNewestAreListedAndAllAreFound() {
    var runList = new RunList(task(), 10);
    var runAssigner = new RunAssigner(runList);

    assertThat(runList.all()).hasSizeBetween(9, 10);
    for (int run = 1; run <= 100; run++) {
      Listing found = runAssigner.find(Integer.toString(run));
      assertThat(found.sampledAt()).isEqualTo(run);
      assertThat(runList.all().contains(found) || run < runList.listedSince()).isTrue();
    }
    assertThat(runList.listedSince()).isBetween(91L, 92L);
  }

  @Test
  void withEnoughRoomAllAreListedAgain() {
    StageContext cramped = task();
    new RunList(cramped, 10);
    cramped.writeBack();

    var runList = new RunList(task(), 100);

    assertThat(runList.all()).hasSize(100);
    assertThat(runList.listedSince()).isZero();
  }

  private StageContext task() {
    return new StageContext(context, new ChunkedStore(store, () -> 0, Duration.ofDays(1)), "sink");
  }
}
