package io.pinwatch.report.csv;

import io.pinwatch.report.Comparison;
import io.pinwatch.report.CoreTimePart;
import io.pinwatch.report.MetricColumn;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Named;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Runs as one flat table, with JSON's names and units. An unknown value is an empty cell. */
public final class RunCsv {
  /** What a row is. */
  public enum Table implements Named {
    THREADS,
    /** One thread on one PU. */
    PUS,
    REGIONS,
    FINDINGS,
    RUNS;

    /** The threads; for runs that have regions alone, those. */
    public static Table bestFor(List<Run> runs) {
      return runs.stream().flatMap(Run::threads).findAny().isPresent() ? THREADS : REGIONS;
    }
  }

  private static final List<MetricColumn<Metrics>> RUN_COLUMNS = runColumns();

  private final CSVPrinter csv;

  private RunCsv(CSVPrinter csv) {
    this.csv = csv;
  }

  public static void write(List<Run> runs, Appendable out) throws IOException {
    write(runs, Table.bestFor(runs), out);
  }

  public static void write(List<Run> runs, Table table, Appendable out) throws IOException {
    var writer = new RunCsv(CsvCells.printerTo(out));
    switch (table) {
      case THREADS, PUS -> writer.threads(runs, table == Table.PUS);
      case REGIONS -> writer.regions(Comparison.of(runs).runs());
      case FINDINGS -> writer.findings(runs);
      case RUNS -> writer.runs(runs);
    }
    writer.csv.flush();
  }

  private void threads(List<Run> runs, boolean byPu) throws IOException {
    cells("run", "node", "pid", "rank", "tid", "name", "omp_thread", "allowed_pus");
    if (byPu) {
      csv.printRecord("pu", "share");
    } else {
      keys(MetricColumn.THREADS);
      csv.println();
    }
    for (Run run : runs) {
      for (Node node : run.nodes()) {
        for (ProcessRun process : node.processes()) {
          for (ThreadRun thread : process.threads()) {
            @Nullable Object[] who = {
              run.name(),
              node.name(),
              process.pid(),
              process.rank(),
              thread.tid(),
              thread.name(),
              thread.ompThread(),
              thread.allowedPus()
            };
            thread(who, thread, byPu);
          }
        }
      }
    }
  }

  private void thread(@Nullable Object[] who, ThreadRun thread, boolean byPu) throws IOException {
    if (byPu) {
      for (PuShare share : thread.pus()) {
        cells(who);
        csv.printRecord(share.pu(), share.share());
      }
    } else {
      cells(who);
      values(MetricColumn.THREADS, thread);
      csv.println();
    }
  }

  private void regions(List<Run> runs) throws IOException {
    cells("run", "function", "location", "address", "level", "ancestor_thread", "invoker", "kind");
    keys(MetricColumn.REGIONS);
    csv.println();
    for (Run run : runs) {
      for (Region r : run.regions()) {
        cells(
            run.name(),
            r.function(),
            r.location(),
            r.address(),
            r.level(),
            r.ancestorThread(),
            r.invoker(),
            r.kind());
        values(MetricColumn.REGIONS, r);
        csv.println();
      }
    }
  }

  private void findings(List<Run> runs) throws IOException {
    csv.printRecord(
        "run",
        "kind",
        "cause",
        "severity",
        "wasted_core_seconds",
        "summary",
        "fix",
        "expected_speedup");
    for (Run run : runs) {
      for (Finding f : run.findings()) {
        cells(
            run.name(),
            f.kind().id(),
            f.cause().id(),
            f.severity().id(),
            f.wastedCoreSeconds(),
            f.summary(),
            f.fix(),
            f.expectedSpeedup());
        csv.println();
      }
    }
  }

  private void runs(List<Run> runs) throws IOException {
    Comparison comparison = Comparison.of(runs);
    Comparison.Basis basis = comparison.basis();
    cells("run", "nodes", "processes", "threads", "speedup", "efficiency");
    keys(RUN_COLUMNS);
    csv.printRecord("job", "started_at", "compared_threads", "compared_time", "compared_seconds");
    for (Comparison.Row row : comparison.rows()) {
      Metrics metrics = row.run().metrics();
      Job job = row.run().job();
      cells(row.run().name(), metrics.nodes(), metrics.processes(), metrics.threads());
      cells(row.speedup(), row.efficiency());
      values(RUN_COLUMNS, metrics);
      cells(job == null ? null : job.id(), job == null ? null : job.startedAt());
      cells(row.threads(), basis == null ? null : basis.title(), row.seconds());
      csv.println();
    }
  }

  private static List<MetricColumn<Metrics>> runColumns() {
    var columns = new ArrayList<>(MetricColumn.METRICS);
    for (ThreadCounter counter : ThreadCounter.SHOWN) {
      if (columns.stream().noneMatch(column -> column.key().equals(counter.key))) {
        columns.add(MetricColumn.of(counter));
      }
    }
    columns.add(coreSeconds("allocated", Metrics::allocatedCoreSeconds));
    for (CoreTimePart part : CoreTimePart.values()) {
      columns.add(coreSeconds(part.key(), part::knownSeconds));
    }
    return columns;
  }

  private static MetricColumn<Metrics> coreSeconds(
      String part, Function<Metrics, @Nullable Number> value) {
    return new MetricColumn<>(part + "_core_seconds", "", "", MetricColumn.Unit.SECONDS, value);
  }

  private <T> void keys(List<MetricColumn<T>> columns) throws IOException {
    cells(columns.stream().map(MetricColumn::key).toArray());
  }

  private <T> void values(List<MetricColumn<T>> columns, T row) throws IOException {
    for (MetricColumn<T> column : columns) {
      csv.print(column.value(row));
    }
  }

  private void cells(@Nullable Object... cells) throws IOException {
    CsvCells.print(csv, cells);
  }
}
