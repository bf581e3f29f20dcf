package io.pinwatch.report.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.SampleRuns;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandardInputTest {
  private final InputStream original = System.in;

  @AfterEach
  void restore() {
    System.setIn(original);
  }

  @Test
  void itIsUploadedBesideAFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.json"), SampleRuns.FULL);
    System.setIn(
        new ByteArrayInputStream(SampleRuns.FULL.replace("solver", "piped").getBytes(UTF_8)));

    assertThat(Upload.of(List.of(file, Path.of("-")), Thresholds.DEFAULTS))
        .flatMap(upload -> Reports.read(upload.name(), upload.body()))
        .extracting("name")
        .containsExactly("solver", "piped");
  }

  @Test
  void anErrorNamesIt() {
    System.setIn(InputStream.nullInputStream());

    assertThatThrownBy(() -> Reports.read(List.of(Path.of("-")), Thresholds.DEFAULTS))
        .hasMessageContainingAll("stdin", "empty");
  }
}
