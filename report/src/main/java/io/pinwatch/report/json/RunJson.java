package io.pinwatch.report.json;

import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The document of saved runs: {@code {"format_version": 1, "runs": [...]}}. */
public final class RunJson {
  public static final int FORMAT_VERSION = 1;

  private record Document(int formatVersion, List<Run> runs) {}

  private RunJson() {}

  /** Writes UTF-8, and leaves the stream open. */
  public static void write(List<Run> runs, OutputStream out) throws IOException {
    JsonWriter.write(new Document(FORMAT_VERSION, runs), out);
  }

  public static byte[] bytes(List<Run> runs) {
    return JsonWriter.bytes(new Document(FORMAT_VERSION, runs));
  }

  /**
   * Reads the runs exactly as they were written.
   *
   * @throws io.pinwatch.report.ReportException if the content is no such document
   */
  public static List<Run> read(String file, byte[] content) {
    return JsonReader.read(file, content, Document.class).runs();
  }
}
