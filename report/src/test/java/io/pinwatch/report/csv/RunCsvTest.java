package io.pinwatch.report.csv;

import static io.pinwatch.report.SampleRuns.FULL;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.SampleRuns;
import io.pinwatch.report.csv.RunCsv.Table;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCsvTest {
  private static Map<String, String> firstRow(String saved, Table table) throws IOException {
    return rows(List.of(SampleRuns.of(saved)), table).getFirst();
  }

  private static List<Map<String, String>> rows(List<Run> runs, Table table) throws IOException {
    var csv = new StringBuilder();
    RunCsv.write(runs, table, csv);
    List<CSVRecord> rows =
        CSVParser.parse(csv.toString(), CSVFormat.DEFAULT.builder().setHeader().get()).getRecords();
    assertThat(rows).allMatch(CSVRecord::isConsistent);
    return rows.stream().map(CSVRecord::toMap).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "THREADS, wait_seconds, 4.0",
    "THREADS, migrations, ''",
    "PUS, share, 1.0",
    "REGIONS, wait_seconds, 4.35E-7",
    "FINDINGS, cause, narrow-mask",
    "RUNS, load_balance, 0.9"
  })
  void valuesStandUnderTheirNames(Table table, String column, String value) throws IOException {
    assertThat(firstRow(FULL, table)).containsEntry(column, value);
  }

  @Test
  void namesStayText() throws IOException {
    assertThat(firstRow(FULL.replace("solver", "=SUM(1,\\\"2\\\")\\n"), Table.THREADS))
        .containsEntry("name", "'=SUM(1,\"2\")\\x0a");
  }

  @Test
  void runsWithoutThreadsGiveTheirRegions() {
    assertThat(Table.bestFor(List.of(SampleRuns.scaled(2)))).isEqualTo(Table.REGIONS);
    assertThat(Table.bestFor(List.of(SampleRuns.of(FULL)))).isEqualTo(Table.THREADS);
  }

  @Test
  void downloadsHoldWhatAComparisonShows() throws IOException {
    List<Run> runs = List.of(SampleRuns.scaled(2), SampleRuns.scaled(8));
    assertThat(rows(runs, Table.RUNS).getLast())
        .containsEntry("compared_threads", "8")
        .containsEntry("compared_seconds", "11.0");
    assertThat(rows(runs, Table.REGIONS).getLast()).containsEntry("scaling_efficiency", "0.25");
  }

  @Test
  void theCoreTimeIsSplitOnlyAsFarAsItIsKnown() throws IOException {
    List<Run> runs = List.of(SampleRuns.unevenRanks(), SampleRuns.of(FULL));
    assertThat(rows(runs, Table.RUNS).getFirst())
        .containsEntry("allocated_core_seconds", "20.0")
        .containsEntry("mpi_core_seconds", "8.0")
        .containsEntry("idle_core_seconds", "2.0")
        .containsEntry("queueing_core_seconds", "");
    assertThat(rows(runs, Table.RUNS).getLast())
        .containsEntry("useful_core_seconds", "")
        .containsEntry("unsplit_core_seconds", "9.0");
    assertThat(rows(runs, Table.FINDINGS).getFirst()).containsEntry("expected_speedup", "1.67");
  }
}
