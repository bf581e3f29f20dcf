package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.Content;
import gg.jte.TemplateOutput;
import io.pinwatch.report.Comparison;
import io.pinwatch.report.CoreTimePart;
import io.pinwatch.report.MetricColumn;
import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.run.Run;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** What a page carries for its script to draw, and for the reader to save. */
public final class PageData {
  private static final int BUFFER_BYTES = 1 << 16;

  private record Heading(String key, String title, String explanation, String unit) {}

  private record Point(
      String name,
      @Nullable Integer threads,
      @Nullable Double speedup,
      @Nullable Double efficiency) {}

  private PageData() {}

  public static String columns() {
    return json(
        Map.of(
            "metrics",
            headings(MetricColumn.usefulFirst(MetricColumn.METRICS)),
            "threads",
            headings(MetricColumn.usefulFirst(MetricColumn.THREADS)),
            "core_time",
            Stream.of(CoreTimePart.values())
                .map(part -> new Heading(part.key(), part.title, part.explanation, "NUMBER"))
                .toList(),
            "regions",
            headings(MetricColumn.REGIONS)));
  }

  public static String points(Comparison comparison) {
    return json(
        comparison.rows().stream()
            .map(row -> new Point(row.run().name(), row.threads(), row.speedup(), row.efficiency()))
            .toList());
  }

  private static <T> List<Heading> headings(List<MetricColumn<T>> columns) {
    return columns.stream()
        .map(c -> new Heading(c.key(), c.title(), c.explanation(), c.unit().name()))
        .toList();
  }

  private static String json(Object value) {
    return new String(JsonWriter.bytes(value), UTF_8);
  }

  /**
   * A {@code data} element with a file in it. That is gzipped and in Base64, which makes a large
   * page several times smaller, and goes to the page piece by piece.
   */
  public static Content packed(List<Run> runs, Download file) {
    return page -> {
      page.writeContent("<data id=\"" + file.fileName() + "\" value=\"");
      try (var out =
          new BufferedOutputStream(
              new QuickGzip(Base64.getEncoder().wrap(new AsciiOutput(page))), BUFFER_BYTES)) {
        file.write(runs, out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      page.writeContent("\"></data>");
    };
  }

  private static final class AsciiOutput extends OutputStream {
    private final TemplateOutput page;

    AsciiOutput(TemplateOutput page) {
      this.page = page;
    }

    @Override
    public void write(int character) {
      page.writeContent(Character.toString(character));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      page.writeContent(new String(bytes, offset, length, UTF_8));
    }
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
