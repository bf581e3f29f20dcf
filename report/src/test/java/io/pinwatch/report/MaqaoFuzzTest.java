package io.pinwatch.report;

import static io.pinwatch.report.read.maqao.SamplePages.BY_PU;
import static io.pinwatch.report.read.maqao.SamplePages.BY_THREAD;
import static io.pinwatch.report.read.maqao.SamplePages.CATEGORIES;
import static io.pinwatch.report.read.maqao.SamplePages.REGIONS;
import static io.pinwatch.report.read.maqao.SamplePages.SAMPLES;
import static io.pinwatch.report.read.maqao.SamplePages.TOPOLOGY;
import static io.pinwatch.report.read.maqao.SamplePages.html;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.read.Reports;
import io.pinwatch.run.Run;
import io.pinwatch.testing.FuzzTarget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A report in any form is refused by its name, or gives runs that can be shown and saved. */
class MaqaoFuzzTest extends FuzzTarget {
  private static final List<String> ENTRIES =
      List.of(
          "RESULTS/a_one_html/topology.html",
          "shared/run_0/lprof_categorization.csv",
          "shared/run_1/lprof_CPUs.csv",
          "RESULTS/a_one_html/lstopo_PU.html");

  @Override
  protected List<byte[]> seeds() throws IOException {
    var seeds =
        new ArrayList<>(
            texts(
                TOPOLOGY + BY_PU,
                TOPOLOGY.replace('\t', ';').replace('.', ','),
                BY_THREAD.replace('\t', '|'),
                REGIONS,
                CATEGORIES,
                SAMPLES,
                html(BY_PU),
                html(BY_THREAD, REGIONS),
                String.join("\f", TOPOLOGY, CATEGORIES, SAMPLES)));
    seeds.add(SAMPLES.getBytes(UTF_16));
    seeds.add(zip(texts(SAMPLES)));
    return seeds;
  }

  @Override
  protected void check(byte[] input) throws IOException {
    // Zipped here, since damage to a zip file never gets past its checksums.
    List<byte[]> files = pieces(input);
    List<Run> runs;
    try {
      runs = Reports.read("input", files.size() == 1 || input[0] == 'P' ? input : zip(files));
    } catch (ReportException refusal) {
      assertThat(refusal.getMessage()).startsWith("input");
      return;
    }
    Renderings.check(runs);
  }

  private static byte[] zip(List<byte[]> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (int at = 0; at < Math.min(files.size(), ENTRIES.size()); at++) {
        var entry = new ZipEntry(ENTRIES.get(at));
        entry.setTime(0);
        zip.putNextEntry(entry);
        zip.write(files.get(at));
      }
    }
    return bytes.toByteArray();
  }
}
