package io.pinwatch.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.report.read.input.Input;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormFilesTest {
  private static final String END = "--b--\r\n";

  private static String part(String name, String content) {
    return "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"%s\"\r\n\r\n%s\r\n"
        .formatted(name, content);
  }

  private static List<Input> read(String form) throws IOException {
    return FormFiles.of("multipart/form-data; boundary=b", form.getBytes(UTF_8));
  }

  @Test
  void filesKeepTheirOrderNamesAndBytes() throws IOException {
    assertThat(read(part("é/g++ 50%.csv", "a\r\nb\n") + part("z", "") + part("z", "c") + END))
        .extracting(file -> file.name + "|" + new String(file.bytes(), UTF_8))
        .containsExactly("é/g++ 50%.csv|a\r\nb\n", "z|", "z|c");
  }

  @Test
  void badFormsAreRefusedWithTheirCause() {
    assertThatThrownBy(() -> read(part("a", "1") + part("b", "2")))
        .hasMessageContaining("truncated");
    assertThatThrownBy(() -> read(END)).hasMessageContaining("no file");
    assertThatThrownBy(() -> read(part("a", "1").repeat(10_001) + END))
        .hasMessageContaining("at most 10000 files");
  }
}
