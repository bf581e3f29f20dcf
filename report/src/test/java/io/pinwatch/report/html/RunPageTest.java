package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.report.SampleRuns;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class RunPageTest {
  private static final Run FULL = SampleRuns.of(SampleRuns.FULL);
  private static final Run BARE =
      SampleRuns.of("{\"format_version\":1,\"runs\":[{\"name\":\"a\"}]}");

  @Test
  void findingHasEvidenceAndOneButtonForEachThingToType() {
    Document page = file(FULL);

    assertThat(page.select(".finding").text())
        .contains("critical", "Oversubscription", "Wait ratio 50.0%", "9 core-seconds wasted");
    assertThat(page.select(".fix code:has(+ button.copy)").eachText())
        .containsExactly("taskset -c 0-1");
  }

  @Test
  void pageLeadsWithTheCoreTimeOfTheJobAndShowsEachRanks() {
    Document page = file(SampleRuns.unevenRanks());
    assertThat(page.selectFirst("section").text())
        .contains("20 core-seconds granted", "Useful 50.0% MPI 40.0% Idle 10.0%", "55.6%");
    assertThat(page.select(".core-time rect").eachAttr("x"))
        .containsExactly("0.0%", "50.0%", "90.0%");
    assertThat(page.select(".ranks svg").eachAttr("aria-label"))
        .containsExactly("Useful 90.0%, Idle 10.0%", "Useful 10.0%, MPI 80.0%, Idle 10.0%");
    assertThat(page.select(".finding").text()).contains("Expected speedup 1.67x");
    assertThat(page.selectFirst(".measures dt").text()).isEqualTo("Useful balance");
  }

  @Test
  void fileAsksForNothingAndNeverUpdates() {
    Document page = file(FULL);

    assertThat(page.select("[src], [href]:not([href^=data:]), form, [data-live]")).isEmpty();
    assertThat(page.select("meta[http-equiv]").attr("content"))
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe");
  }

  @Test
  void fileCarriesItsRunsUnchanged() throws IOException {
    byte[] packed = Base64.getDecoder().decode(file(FULL).getElementById("pinwatch.json").val());

    try (var in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      assertThat(RunJson.read("page", in.readAllBytes())).containsExactly(FULL);
    }
  }

  @Test
  void whatIsUnknownIsLeftOut() {
    assertThat(file(FULL).select(".measures dt").eachText())
        .contains("Wall time", "Migrations")
        .doesNotContain("Waiting", "Pinned");
    Document bare = file(BARE, BARE);
    assertThat(bare.select(".measures, .facts, .glossary, #regions-by-run")).isEmpty();
    assertThat(bare.select("#comparison th").eachText()).doesNotContain("Speedup");
    assertThat(bare.select("#downloads button").eachText()).containsExactly("JSON", "Runs CSV");
  }

  @Test
  void servedPageIsLiveOnlyWhileItsJobRuns() {
    Run ended = SampleRuns.of(SampleRuns.FULL.replace("running", "ended"));

    assertThat(parse(new RunPage(List.of(FULL), "job=41", null).bytes()).select("[data-live]"))
        .hasSize(1);
    assertThat(parse(new RunPage(List.of(ended), "job=41", null).bytes()).select("[data-live]"))
        .isEmpty();
  }

  @Test
  void lackOfFindingsIsGoodNewsOnlyWhenTheWorkWasSeen() {
    assertThat(file(FULL.withNote(Run.NO_VERDICT + "why")).select(".finding").last().text())
        .isEqualTo("No verdict why");
    Run clean = FULL.withFindings(List.of());

    assertThat(file(clean).select(".finding .badge").text()).isEqualTo("No findings");
    assertThat(file(clean.withNote(Run.NO_VERDICT), BARE).select(".finding .badge").eachText())
        .containsExactly("No verdict", "No verdict");
  }

  @Test
  void findingWhoseCauseIsGoneSaysSo() {
    Run run =
        SampleRuns.of(SampleRuns.FULL.replace("\"evidence\"", "\"closed_seconds\":5,\"evidence\""));

    assertThat(file(run).select(".finding .badge").text()).isEqualTo("over, was critical");
  }

  @Test
  void clusterPageLinksAnyIdAndKeepsTheSearchWhilePaging() {
    Run run = SampleRuns.of(SampleRuns.FULL.replace("\"41\"", "\"a/b <i>?\""));
    var rows =
        List.of(
            new ListedJob(run.job(), "<i>", false, 36_000, run.metrics(), null, run.findings()));

    Document page =
        parse(
            new ClusterPage(
                    new JobPage(rows, 200, true, 50, 1, false),
                    "\"><i>&",
                    Map.of("account", "<i>"),
                    null)
                .bytes());

    assertThat(page.select("i")).isEmpty();
    assertThat(page.select("tbody a").attr("href")).isEqualTo("/jobs/a%2Fb%20%3Ci%3E%3F");
    assertThat(page.select("tbody").text()).contains("a/b <i>?", "10 core-hours", "u1");
    assertThat(page.select("#next").attr("href"))
        .isEqualTo("/?q=%22%3E%3Ci%3E%26&account=%3Ci%3E&offset=51");
    assertThat(page.select("#range").text()).isEqualTo("51 to 51 of over 200");
    assertThat(page.select("#catching-up")).isEmpty();
  }

  @Test
  void aListThatIsBeingRebuiltSaysSo() {
    Document page =
        parse(
            new ClusterPage(new JobPage(List.of(), 0, false, 0, 50, true), "", Map.of(), null)
                .bytes());

    assertThat(page.select("#catching-up").text()).contains("may be missing");
  }

  private static Document file(Run... runs) {
    return parse(new RunPage(List.of(runs), null, null).bytes());
  }

  private static Document parse(byte[] html) {
    return Jsoup.parse(new String(html, UTF_8));
  }
}
