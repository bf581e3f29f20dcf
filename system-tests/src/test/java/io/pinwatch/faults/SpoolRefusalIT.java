package io.pinwatch.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.delivery.Spool;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolRefusalIT {
  @TempDir Path folder;

  @Test
  void twoCollectorsCannotShareASpool() throws IOException {
    try (var _ = new Spool(folder, 1 << 20)) {
      assertThat(refusal()).contains("another collector uses the spool");
    }
  }

  @Test
  void aSpoolOfANewerReleaseIsRefused() throws IOException {
    Files.createFile(folder.resolve("format-2"));

    assertThat(refusal()).contains("has format 2");
  }

  private String refusal() {
    try (var collector =
        Program.pinwatch(
            folder,
            Map.of("PINWATCH_TOKEN", TestDeployment.TOKEN),
            "collect",
            "--server=" + HttpEndpoint.onFreePort(null).url(),
            "--pid=" + ProcessHandle.current().pid(),
            "--spool=" + folder)) {
      assertThat(collector.awaitExit()).as(collector::output).isEqualTo(2);
      return collector.output();
    }
  }
}
