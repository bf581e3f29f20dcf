package io.pinwatch.report.read;

import static io.pinwatch.report.read.maqao.SamplePages.BY_PU;
import static io.pinwatch.report.read.maqao.SamplePages.CATEGORIES;
import static io.pinwatch.report.read.maqao.SamplePages.SAMPLES;
import static io.pinwatch.report.read.maqao.SamplePages.TOPOLOGY;
import static io.pinwatch.report.read.maqao.SamplePages.html;
import static io.pinwatch.report.read.maqao.SamplePages.thread;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.SampleRuns;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    List<Run> runs = read(List.of(results("ov")));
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
    assertThat(read(List.of(results("a"), results("b"))))
        .hasSize(2)
        .isEqualTo(read(List.of(folder)));
  }

  @Test
  void aZipFileIsLikeItsDirectory() throws IOException {
    assertThat(Reports.read("ov.zip", zip(RESULTS))).isEqualTo(read(List.of(results("ov"))));
  }

  @Test
  void missingAndForeignInputsAreNamed() {
    assertThatThrownBy(() -> read(List.of(folder.resolve("gone"))))
        .hasMessageEndingWith("gone: no such file or directory");
    assertThatThrownBy(() -> read(List.of(folder))).hasMessageContaining("holds no MAQAO results");
  }

  @Test
  void savedRunsAreNotJudgedAgain() throws IOException {
    List<Run> runs = read(List.of(write("run.json", "\ufeff" + SampleRuns.FULL)));
    assertThat(RunJson.bytes(runs)).asString(UTF_8).isEqualTo(SampleRuns.FULL + "\n");
  }

  @Test
  void aFileIsUploadedAsItIsAndADirectoryAsOneBody() throws IOException {
    String bare = TOPOLOGY.replaceFirst("Number processes.*", "");
    List<Upload> uploads = uploads(List.of(write("a.txt", bare), results("ov")));
    assertThat(uploads).extracting(Upload::name).containsExactly("a.txt", "ov");
    assertThat(uploads.getFirst().body()).asString(UTF_8).isEqualTo(bare);
    assertThat(Reports.read("x", uploads.getLast().body()))
        .isEqualTo(sent(read(List.of(folder.resolve("ov")))));
  }

  @Test
  void argumentsAreNotUploadedUnlessTheyWereKeptOnPurpose() throws IOException {
    String old =
        SampleRuns.FULL.replace("\"./solver\"", "\"./solver hush\",\"run_directory\":\"/hush\"");
    String kept = old.replace("\"run_command\"", "\"arguments_kept\":true,\"run_command\"");

    assertThat(
            uploads(
                List.of(
                    write("old.json", old),
                    write("a.txt", TOPOLOGY.replace("<executable>", "solver hush")))))
        .hasSize(2)
        .allSatisfy(
            upload ->
                assertThat(upload.body())
                    .asString(UTF_8)
                    .contains("\"solver\"")
                    .doesNotContain("hush"));
    assertThat(uploads(List.of(write("kept.json", kept))).getFirst().body())
        .asString(UTF_8)
        .isEqualTo(kept);
  }

  @Test
  void pagesOfOneRunAreUploadedTogether() throws IOException {
    List<Path> pages = List.of(write("a.txt", TOPOLOGY), write("b.html", html(BY_PU)));
    assertThat(uploads(pages))
        .singleElement()
        .satisfies(
            upload ->
                assertThat(Reports.read("x", upload.body()))
                    .hasSize(1)
                    .isEqualTo(sent(read(pages))));
  }

  private static List<Run> read(List<Path> paths) {
    return Reports.read(paths, Thresholds.DEFAULTS);
  }

  private static List<Run> sent(List<Run> runs) {
    return runs.stream().map(Run::withoutArguments).toList();
  }

  private static List<Upload> uploads(List<Path> paths) {
    return Upload.of(paths, Thresholds.DEFAULTS);
  }

  @Test
  void theSecondCopyOfARunsTableIsNoSecondRun() throws IOException {
    List<Run> once = read(List.of(results("ov")));
    var whole = new HashMap<>(RESULTS);
    whole.put("shared/lprof_run_0/lprof_categorization.csv", CATEGORIES);
    write("ov/shared/lprof_run_0/lprof_categorization.csv", CATEGORIES);
    assertThat(read(List.of(folder.resolve("ov")))).hasSize(1).isEqualTo(once);
    assertThat(Reports.read("ov.zip", zip(whole))).isEqualTo(once);
  }

  @Test
  void aComparisonReportAddsOnlyTheRunsThatAreNotBesideIt() throws IOException {
    Path page =
        write(
            "compared/RESULTS/both/topology.html",
            html(TOPOLOGY, TOPOLOGY.replace("1100.00", "900.00")));
    assertThat(read(List.of(folder)))
        .extracting(run -> thread(run, 40).cpuSeconds())
        .containsExactly(1200.5, 1200.5);
    results("ov");
    assertThat(read(List.of(folder)))
        .extracting(run -> thread(run, 40).cpuSeconds())
        .containsExactly(1200.5012, 1200.5);
    write("ov/RESULTS/other/topology.html", Files.readString(page));
    assertThat(read(List.of(folder.resolve("ov")))).hasSize(2);
  }

  /** What a shell command writes to a pipe. */
  private byte[] outputOf(String command) throws IOException {
    return new ProcessBuilder("sh", "-c", command)
        .directory(folder.toFile())
        .start()
        .getInputStream()
        .readAllBytes();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tar cz ov", "tar c --format=pax ./ov", "zip -qr - ov", "zip -qr0 - ov"})
  void anArchiveIsLikeItsDirectoryUnlessItWasCut(String command) throws IOException {
    List<Run> runs = read(List.of(results("ov")));
    byte[] archive = outputOf(command);
    assertThat(Reports.read("ov.x", archive)).isEqualTo(runs);
    assertThatThrownBy(() -> Reports.read("ov.x", Arrays.copyOf(archive, 700)))
        .hasMessageMatching("ov.x: the .* file is truncated or damaged");
  }

  @Test
  void aChangedFigureInAZipFileIsNoticed() throws IOException {
    results("ov");
    byte[] changed =
        new String(outputOf("zip -qr0 - ov"), ISO_8859_1)
            .replace("1199.5;", "1199.6;")
            .getBytes(ISO_8859_1);
    assertThatThrownBy(() -> Reports.read("ov.zip", changed)).hasMessageEndingWith("damaged");
  }

  @Test
  void aGzipFileThatUnpacksPastTheLimitIsRefused() throws IOException {
    byte[] large = outputOf("head -c 65M /dev/zero | gzip -1");
    assertThatThrownBy(() -> Reports.read("ov.tgz", large))
        .hasMessageContaining("more than 64 MiB");
  }

  @Test
  void theFilesOfAnUploadAreReadAsOnTheCommandLine() throws IOException {
    var budget = ReadBudget.ofUpload();
    var files = new ArrayList<Input>();
    files.add(new Input("a.txt", TOPOLOGY.getBytes(UTF_8), budget));
    files.add(new Input("b.html", html(BY_PU).getBytes(UTF_8), budget));
    RESULTS.forEach(
        (path, text) -> files.add(new Input("ov/" + path, text.getBytes(UTF_8), budget)));
    assertThat(Reports.readUpload(files, Thresholds.DEFAULTS))
        .hasSize(2)
        .isEqualTo(
            read(List.of(write("a.txt", TOPOLOGY), write("b.html", html(BY_PU)), results("ov"))));
  }

  @Test
  void reportsAndUploadsAreJudgedByTheGivenThresholds() throws IOException {
    List<Path> page =
        List.of(write("a.txt", TOPOLOGY.replace("1100.00", "300.00").replace("1240.00", "310.00")));
    var lenient = Thresholds.from(Map.of("PINWATCH_LOAD_BALANCE", "0.1")::get);
    assertThat(read(page).getFirst().findings()).extracting(Finding::kind).contains(Kind.IMBALANCE);
    List<Run> judged = Reports.read(page, lenient);
    assertThat(judged.getFirst().findings())
        .extracting(Finding::kind)
        .doesNotContain(Kind.IMBALANCE);
    assertThat(Reports.read("x", Upload.of(page, lenient).getFirst().body()))
        .isEqualTo(sent(judged));
  }

  @Test
  void runsOfOneNameAreLabelledByTheirFiles() throws IOException {
    List<Path> paths =
        List.of(
            write("a.json", SampleRuns.FULL),
            write("b.json", SampleRuns.FULL),
            write("c.txt", TOPOLOGY),
            write("d.html", html(BY_PU)),
            results("e"));
    assertThat(Reports.readLabelled(paths, Thresholds.DEFAULTS))
        .extracting(run -> run.name().replace(folder + "/", ""))
        .containsExactly("a.json: solver", "b.json: solver", "c.txt: heat", "e: heat");
  }
}
