package io.pinwatch.collector.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Frames;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SampleNode;
import io.pinwatch.testing.StoredFormats;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every release's spool. */
class StoredSpoolTest {
  private static final ClockReading SAMPLED = new ClockReading("boot", 20_000, 1_767_225_620_000L);
  private static final long BYTES = 1 << 20;

  @Test
  @EnabledIfSystemProperty(named = StoredFormats.TO_WRITE, matches = ".+")
  void write() throws IOException {
    try (var spool = new Spool(StoredFormats.toWrite("spool"), BYTES)) {
      spool.keep(spool.wrap(Frames.encode(SampleNode.frame(StoredFormats.SECONDS)), SAMPLED));
      spool.countDropped(3);
    }
  }

  @ParameterizedTest
  @MethodSource(StoredFormats.RELEASES)
  void aSpoolKeepsItsFrameAndItsCount(Path release, @TempDir Path copy) throws Exception {
    for (File file : release.resolve("spool").toFile().listFiles()) {
      Files.copy(file.toPath(), copy.resolve(file.getName()));
    }
    try (var spool = new Spool(copy, BYTES)) {
      QueuedFrame queued = spool.oldest();

      assertThat(queued.sampled()).isEqualTo(SAMPLED);
      assertThat(spool.dropped()).isEqualTo(3);
      StoredFormats.assertTotals(
          new Replay().send(List.of(Frames.decode(queued.frame().toByteArray()))).metrics());
    }
  }
}
