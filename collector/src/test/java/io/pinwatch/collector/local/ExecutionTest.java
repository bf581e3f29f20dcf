package io.pinwatch.collector.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Run;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecutionTest {
  @TempDir Path folder;

  /** The first frame comes before the command starts, and the second while it runs. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theCommandRunsOnceAndKeepsItsStatusWhenWatchingFails(int failingFrame)
      throws InterruptedException {
    Path log = folder.resolve("log");
    var command =
        new Invocation(
            Stream.of("sh", "-c", "sleep 0.4; echo ran >>\"$0\"; exit 7", log.toString())
                .map(ByteString::copyFromUtf8)
                .toList(),
            Map.of());

    Execution execution =
        Execution.of(
            command,
            Thresholds.DEFAULTS,
            frame -> {
              if (frame.getNumber() == failingFrame) {
                throw new OutOfMemoryError("no room");
              }
              return frame;
            });

    assertThat(execution.status()).isEqualTo(7);
    assertThat(log).hasContent("ran");
    assertThat(execution.run().notes())
        .singleElement()
        .asString()
        .startsWith(Run.NO_VERDICT)
        .contains("no room");
  }
}
