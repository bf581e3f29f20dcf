package io.pinwatch.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The samples under {@code formats}. All show the first {@link #SECONDS} of {@link SampleNode}. */
public final class StoredFormats {
  public static final int SECONDS = 20;

  /** For {@code @MethodSource}. */
  public static final String RELEASES = "io.pinwatch.testing.StoredFormats#releases";

  /** The property in which {@code scripts/write-formats} names the folder to fill. */
  public static final String TO_WRITE = "pinwatch.write-formats";

  private StoredFormats() {}

  public static Stream<Path> releases() {
    File formats = new File(System.getProperty("pinwatch.checkout"), "formats");
    return Stream.of(formats.listFiles(File::isDirectory)).map(File::toPath).sorted();
  }

  public static Path toWrite(String name) {
    return Path.of(System.getProperty(TO_WRITE), name);
  }

  public static void assertTotals(Metrics metrics) {

    assertThat(metrics.cpuSeconds()).isCloseTo(41.05, within(1e-6));
    assertThat(metrics.waitSeconds()).isCloseTo(19, within(1e-6));
  }

  public static void assertWhole(Run run) {
    assertTotals(run.metrics());
    List<ProcessRun> processes = run.nodes().getFirst().processes();
    assertThat(processes).extracting(ProcessRun::rank).containsExactly(0, 1);
    assertThat(run.threads().map(thread -> Math.round(1000 * thread.cpuSeconds())))
        .containsExactly(9500L, 9500L, 4950L, 17_100L);
    assertThat(run.nodes().getFirst().pus()).hasSize(8);
    assertThat(run.regions()).extracting(Region::function).containsExactly("relax");
    assertThat(run.findings()).extracting(Finding::kind).contains(Kind.OVERSUBSCRIPTION);
    assertThat(run.timeline()).isNotEmpty();
  }

  /** A field that has lost its number or its type would otherwise be skipped in silence. */
  public static void assertAllFieldsKnown(Message message) throws InvalidProtocolBufferException {
    Message known =
        DiscardUnknownFieldsParser.wrap(message.getParserForType())
            .parseFrom(message.toByteString());
    assertThat(known).isEqualTo(message);
  }
}
