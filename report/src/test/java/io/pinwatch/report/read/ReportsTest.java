package io.pinwatch.report.read;

import static io.pinwatch.report.read.maqao.SamplePages.BY_PU;
import static io.pinwatch.report.read.maqao.SamplePages.CATEGORIES;
import static io.pinwatch.report.read.maqao.SamplePages.SAMPLES;
import static io.pinwatch.report.read.maqao.SamplePages.TOPOLOGY;
import static io.pinwatch.report.read.maqao.SamplePages.html;
import static io.pinwatch.report.read.maqao.SamplePages.thread;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.report.SampleRuns;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportsTest {
  private static final Map<String, String> RESULTS =
      Map.of(
          "RESULTS/heat_one_html/topology.html",
          html(TOPOLOGY),
          "RESULTS/heat_one_html/lstopo_PU.html",
          html(BY_PU),
          "RESULTS/heat_one_html/lstopo_threads.html",
          html(),
          "RESULTS/heat_one_html/index.html",
          "Not a table.",
          "shared/run_0/lprof_categorization.csv",
          CATEGORIES,
          "shared/lprof_run_0/lprof_CPUs.csv",
          SAMPLES);

  @TempDir Path folder;

  private Path write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content);
  }

  private Path results(String name) throws IOException {
    for (var file : RESULTS.entrySet()) {
      write(name + "/" + file.getKey(), file.getValue());
    }
    return folder.resolve(name);
  }

  private static byte[] zip(Map<String, String> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (var file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry("ov/" + file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void aDirectoryIsOneRunWithTheLeastRoundedFigures() throws IOException {
    List<Run> runs = Reports.read(List.of(results("ov")));
    assertThat(runs).extracting(Run::name).containsExactly("heat");
    assertThat(thread(runs.getFirst(), 40).cpuSeconds()).isEqualTo(1200.5012);
    assertThat(thread(runs.getFirst(), 42).maxSamePuSeconds()).isEqualTo(620);
    assertThat(thread(runs.getFirst(), 42).pus()).contains(new PuShare(2, 1.0 / 220));
    assertThat(runs.getFirst().nodes().getFirst().processes().getLast().rank()).isEqualTo(1);
    assertThat(runs.getFirst().nodes().getFirst().pus())
        .hasSize(6)
        .allMatch(pu -> pu.core() != null);
  }

  @Test
  void aFolderOfResultsKeepsThemApart() throws IOException {
    assertThat(Reports.read(List.of(results("a"), results("b"))))
        .hasSize(2)
        .isEqualTo(Reports.read(List.of(folder)));
  }

  @Test
  void aZipFileIsLikeItsDirectory() throws IOException {
    assertThat(Reports.read("ov.zip", zip(RESULTS)))
        .isEqualTo(Reports.read(List.of(results("ov"))));
  }

  @Test
  void missingAndForeignInputsAreNamed() {
    assertThatThrownBy(() -> Reports.read(List.of(folder.resolve("gone"))))
        .hasMessageEndingWith("gone: no such file or directory");
    assertThatThrownBy(() -> Reports.read(List.of(folder)))
        .hasMessageContaining("holds no MAQAO results");
  }

  @Test
  void savedRunsAreNotJudgedAgain() throws IOException {
    List<Run> runs = Reports.read(List.of(write("run.json", "\ufeff" + SampleRuns.FULL)));
    assertThat(RunJson.bytes(runs)).asString(UTF_8).isEqualTo(SampleRuns.FULL + "\n");
  }

  @Test
  void aFileIsUploadedAsItIsAndADirectoryAsOneBody() throws IOException {
    List<Upload> uploads = Upload.of(List.of(write("a.txt", TOPOLOGY), results("ov")));
    assertThat(uploads).extracting(Upload::name).containsExactly("a.txt", "ov");
    assertThat(uploads.getFirst().body()).asString(UTF_8).isEqualTo(TOPOLOGY);
    assertThat(Reports.read("x", uploads.getLast().body()))
        .isEqualTo(Reports.read(List.of(folder.resolve("ov"))));
  }

  @Test
  void pagesOfOneRunAreUploadedTogether() throws IOException {
    List<Path> pages = List.of(write("a.txt", TOPOLOGY), write("b.html", html(BY_PU)));
    assertThat(Upload.of(pages))
        .singleElement()
        .satisfies(
            upload ->
                assertThat(Reports.read("x", upload.body()))
                    .hasSize(1)
                    .isEqualTo(Reports.read(pages)));
  }
}
