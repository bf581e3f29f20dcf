package io.pinwatch.report.read;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.run.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;

/** An upload's runs on their way to the analysis: their JSON, gzipped. */
public final class PackedRuns {
  private PackedRuns() {}

  /**
   * Packs the runs of the named upload.
   *
   * @throws ReportException if they are too large: a table names a region once for all its runs
   */
  public static byte[] pack(String name, List<Run> runs) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      RunJson.write(
          runs,
          new ThresholdingOutputStream(
              ReadBudget.MAX_BYTES,
              _ -> {
                throw ReportException.beyondLimit(
                    name,
                    "its runs take more than " + (ReadBudget.MAX_BYTES >> 20) + " MiB as JSON");
              },
              _ -> gzip));
    }
    return packed.toByteArray();
  }

  public static List<Run> unpack(String name, byte[] packed) throws IOException {
    try (var document = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      return RunJson.read(name, document.readNBytes(ReadBudget.MAX_BYTES));
    }
  }
}
