package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.history.Dimension;
import io.pinwatch.history.EarlierRuns;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.NodeList;
import io.pinwatch.history.SlowNode;
import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.MetricsRecord;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class HistoryPagesTest {
  private static final String NAME = "<b>a&b";
  private static final long DAY = 86_400_000;

  @Test
  void aRowOfWasteLeadsToItsJobsOfTheSameDays() {
    var row = new WasteRow(NAME, 2, 100.0, 80.0, null, 25);
    var day = new WasteRow("1970-01-03", 2, 100.0, 80.0, null, 25);
    var report =
        new WasteReport(
            Dimension.ACCOUNT, DAY, 3 * DAY, List.of(row), false, row, List.of(day), false);

    Document page = parse(new WastePage(report, Map.of("by", "account")).bytes());

    assertThat(page.select("#rows tbody tr").text()).startsWith(NAME + " 25 core-seconds 25.0%");
    assertThat(page.select("#rows tbody th a").attr("href"))
        .isEqualTo("/?account=%3Cb%3Ea%26b&since=1970-01-02&until=1970-01-04");
    assertThat(page.select(".totals").text()).contains("Useful unknown");
    assertThat(page.select(".trend rect").eachAttr("height")).containsExactly("1000", "250");
  }

  @Test
  void theNodesPageNamesSlowNodesAndSaysWhatIsMissing() {
    var list = new NodeList(List.of(), 0, 0, false, false);

    assertThat(
            parse(
                    new NodesPage(list, "", false, true, List.of(new SlowNode(NAME, 4, 3, 0.5)))
                        .bytes())
                .text())
        .contains(NAME + " was the busiest in 3 of its 4 uneven jobs", "some nodes are missing");
    assertThat(parse(new NodesPage(list, "", false, true, null).bytes()).text())
        .contains("database does not answer");
  }

  @Test
  void aFindingIsGoneOnlyFromARunThatEndedAndWasJudged() {
    var finding = FindingRecord.newBuilder().setCause("narrow-mask").setSeverity("critical");
    ListedJob before = ListedJob.of(status(10).addFindings(finding).build());
    String name = "oversubscription (narrow-mask)";

    assertThat(changes(before, status(8), false))
        .isEqualTo(Map.of("Gone", name, "Time", "1.25x as fast, 8.00 s instead of 10.00 s"));
    assertThat(changes(before, status(8).setEnded(false), false))
        .isEqualTo(Map.of("Not seen so far", name));
    assertThat(changes(before, status(1), true))
        .containsEntry("Not judged in this run", name)
        .doesNotContainKey("Gone");
    assertThat(changes(before, status(10).addFindings(finding), false))
        .containsEntry("Still there", name)
        .doesNotContainKey("Gone");
  }

  private static Map<String, String> changes(
      ListedJob before, JobStatus.Builder now, boolean tooShort) {
    return new EarlierRunsPage(
            new EarlierRuns(ListedJob.of(now.build()), tooShort, List.of(before)), false)
        .changesSince(before);
  }

  private static JobStatus.Builder status(double seconds) {
    return JobStatus.newBuilder()
        .setId("j")
        .setEnded(true)
        .setMetrics(MetricsRecord.newBuilder().putValues("wallSeconds", seconds));
  }

  private static Document parse(byte[] html) {
    return Jsoup.parse(new String(html, UTF_8));
  }
}
