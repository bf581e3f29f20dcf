package io.pinwatch.report.csv;

import io.pinwatch.history.ListedJob;
import io.pinwatch.history.WasteReport;
import io.pinwatch.history.WasteRow;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVPrinter;

/** The job list and the totals of waste, with JSON's names and units. */
public final class HistoryCsv {
  private HistoryCsv() {}

  public static void jobs(List<ListedJob> jobs, Appendable out) throws IOException {
    CSVPrinter csv = CsvCells.printerTo(out);
    CsvCells.print(
        csv,
        "id",
        "run_id",
        "array_id",
        "array_index",
        "state",
        "cluster",
        "user",
        "account",
        "namespace",
        "partition",
        "name",
        "program",
        "started_at");
    csv.printRecord(
        "wall_seconds",
        "allocated_core_seconds",
        "cpu_seconds",
        "useful_seconds",
        "wasted_core_seconds",
        "causes");
    for (ListedJob row : jobs) {
      Job job = row.job();
      Metrics metrics = row.metrics();
      String causes =
          row.findings().stream()
              .sorted(Finding.WORST_FIRST)
              .map(finding -> finding.cause().id())
              .distinct()
              .collect(Collectors.joining(" "));
      CsvCells.print(
          csv,
          job.id(),
          job.runId(),
          job.arrayId(),
          job.arrayIndex(),
          job.state().id(),
          job.cluster(),
          job.user(),
          job.account(),
          job.namespace(),
          job.partition(),
          job.name(),
          row.program(),
          job.startedAt());
      csv.printRecord(
          metrics.wallSeconds(),
          metrics.allocatedCoreSeconds(),
          metrics.cpuSeconds(),
          metrics.usefulSeconds(),
          row.wastedCoreSeconds(),
          causes);
    }
    csv.flush();
  }

  public static void waste(WasteReport report, Appendable out) throws IOException {
    CSVPrinter csv = CsvCells.printerTo(out);
    csv.printRecord(
        "key",
        "jobs",
        "allocated_core_seconds",
        "cpu_seconds",
        "useful_seconds",
        "wasted_core_seconds");
    for (WasteRow row : report.rows()) {
      CsvCells.print(
          csv,
          row.key(),
          row.jobs(),
          row.allocatedCoreSeconds(),
          row.cpuSeconds(),
          row.usefulSeconds(),
          row.wastedCoreSeconds());
      csv.println();
    }
    csv.flush();
  }
}
