package io.pinwatch.report.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.history.Dimension;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.report.csv.HistoryCsv;
import io.pinwatch.report.json.JsonReader;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTextTest {
  private static final long DAY = 86_400_000;

  private static ListedJob job(
      String id, String fields, String cause, String severity, int wasted) {
    String json =
        """
        {'id':'%s',%s,'state':'ended','started_at':0,'sampled_at':0,'uploaded':false,'wasted_core_seconds':%5$d,
         'findings':[{'cause':'%s','severity':'%s','summary':'Job %1$s waits.','fix':'Bind it.','wasted_core_seconds':%5$d}]}"""
            .formatted(id, fields, cause, severity, wasted);
    return JsonReader.read("job", json.replace('\'', '"').getBytes(UTF_8), ListedJob.class);
  }

  @Test
  void aDigestHasOneEntryForAnArrayAndOneForARepeatedFault() {
    var digest = new DigestText();
    for (int index = 1; index <= 40; index++) {
      digest.add(
          job(
              "e" + index,
              "'program':'lmp','array_id':'7','array_index':'" + index + "'",
              "overlap",
              "warning",
              index));
    }
    digest.add(job("mon", "'program':'gmx'", "narrow-mask", "critical", 9000));
    digest.add(job("tue", "'program':'gmx'", "narrow-mask", "critical", 27_000));
    digest.add(job("wed", "'program':'gmx'", "overlap", "info", 0));

    assertThat(digest.render("of ada", "http://site"))
        .isEqualTo(
            """
            Pinwatch: 43 jobs of ada. 42 had a warning or worse.

            oversubscription (narrow-mask) in 2 jobs of gmx: 10 core-hours wasted
              Job tue waits.
              Fix: Bind it.
              Worst job: http://site/jobs/tue

            oversubscription (overlap) in 40 jobs of lmp, with array 7: 820 core-seconds
            wasted
              Job e40 waits.
              Fix: Bind it.
              Worst job: http://site/jobs/e40
            """);
  }

  @Test
  void usersTextStaysTextInTablesDigestsAndCsv() throws IOException {
    ListedJob job =
        job(
            "1",
            "'program':'=cmd()','name':'a\\u001b[2J\\nb','user':'\\u202eada'",
            "overlap",
            "warning",
            1);
    var digest = new DigestText();
    digest.add(job);
    var csv = new StringBuilder();
    HistoryCsv.jobs(List.of(job), csv);

    assertThat(csv).contains(",'=cmd(),", "a\\x1b[2J\\x0ab").hasLineCount(2);
    assertThat(HistoryText.jobs(List.of(job), new Screen(200, null, false)))
        .contains("a\\x1b[2J\\x0ab", "\\u202eada")
        .hasLineCount(2);
    assertThat(digest.render("of \033x", "")).doesNotContain("\033");
  }

  @Test
  void wasteHasItsTotalAndLeavesUnknownSumsEmpty() throws IOException {
    var rows =
        List.of(
            new WasteRow("physics", 12, 72_000.0, 36_000.0, null, 18_000),
            new WasteRow("+x", 1, null, 360.0, null, 0));
    var report =
        new WasteReport(
            Dimension.ACCOUNT,
            0,
            2 * DAY,
            rows,
            false,
            new WasteRow(null, 14, 90_000.0, 39_600.0, null, 18_000),
            List.of(),
            false);
    var csv = new StringBuilder();
    HistoryCsv.waste(report, csv);

    assertThat(HistoryText.waste(report, Screen.PLAIN))
        .isEqualTo(
            """
            Core-hours from 1970-01-01 to 1970-01-02 (UTC)
            Account   Jobs  Wasted  Of granted  Granted   CPU
            physics     12     5.0       25.0%     20.0  10.0
            +x           1     0.0                        0.1
            All jobs    14     5.0       20.0%     25.0  11.0
            """);
    assertThat(csv.toString().lines())
        .endsWith("physics,12,72000.0,36000.0,,18000.0", "'+x,1,,360.0,,0.0");
  }
}
