package io.pinwatch.collector.linux;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.wire.Frame;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeCountersTest {
  @Test
  void stealTimeIsSummedOverThePus(@TempDir Path root) {
    try (var counters = new NodeCounters(new FakeHost(root).host(), new ProcReader())) {
      counters.read();
      counters.read();
      var frame = Frame.newBuilder();
      counters.addTo(frame);

      assertThat(frame.getSteal()).isEqualTo(8 * 9 * 10);
    }
  }
}
