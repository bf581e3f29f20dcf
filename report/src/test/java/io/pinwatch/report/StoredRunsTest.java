package io.pinwatch.report;

import static io.pinwatch.testing.StoredFormats.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.NewerFormatException;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.Reports;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SampleNode;
import io.pinwatch.testing.StoredFormats;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every release's frame and saved run. */
class StoredRunsTest {
  @Test
  @EnabledIfSystemProperty(named = StoredFormats.TO_WRITE, matches = ".+")
  void write() throws IOException {
    List<Frame> frames = IntStream.rangeClosed(1, SECONDS).mapToObj(SampleNode::frame).toList();
    Files.write(StoredFormats.toWrite("frame.bin"), Frames.encode(frames.getLast()));
    Files.write(
        StoredFormats.toWrite("run.json"), RunJson.bytes(List.of(new Replay().send(frames))));
  }

  @ParameterizedTest
  @MethodSource(StoredFormats.RELEASES)
  void aFrameOpensAlone(Path release) throws Exception {
    byte[] bytes = Files.readAllBytes(release.resolve("frame.bin"));
    Frame frame = Frames.decode(bytes);

    StoredFormats.assertAllFieldsKnown(frame);
    StoredFormats.assertTotals(new Replay().send(List.of(frame)).metrics());
    bytes[2] = 99;
    assertThatThrownBy(() -> Frames.decode(bytes))
        .hasMessageContaining("format 99 from a newer Pinwatch")
        .matches(NewerFormatException::isBehind);
  }

  @ParameterizedTest
  @MethodSource(StoredFormats.RELEASES)
  void aSavedRunKeepsEveryValue(Path release) throws IOException {
    Path file = release.resolve("run.json");
    List<Run> runs = Reports.read(List.of(file), Thresholds.DEFAULTS);

    StoredFormats.assertWhole(runs.getFirst());
    assertThat(values(RunJson.bytes(runs))).containsAllEntriesOf(values(Files.readAllBytes(file)));
  }

  private static Map<String, String> values(byte[] document) throws IOException {
    var values = new HashMap<String, String>();
    try (JsonParser json = new JsonFactory().createParser(document)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token.isScalarValue()) {
          values.put(json.getParsingContext().pathAsPointer().toString(), json.getText());
        }
      }
    }
    values.remove("/format_version");
    return values;
  }
}
