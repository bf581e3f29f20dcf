package io.pinwatch.analysis.history;

import io.pinwatch.history.EarlierRuns;
import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.SlowNode;
import io.pinwatch.history.WasteReport;
import io.pinwatch.run.Job;
import io.pinwatch.service.access.Viewer;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Answers lists, searches and totals from the database, with only what the viewer may see. */
public final class History {
  private final Database database;
  private final Retention retention;
  private final InstantSource clock;
  private final BooleanSupplier catchingUp;

  /** The supplier is asked before each query, and may wait for the database to open. */
  public History(
      Database database, Retention retention, InstantSource clock, BooleanSupplier catchingUp) {
    this.database = database;
    this.retention = retention;
    this.clock = clock;
    this.catchingUp = catchingUp;
  }

  /** Running jobs first, then those of the last day, then older ones; in each, most waste first. */
  public JobPage search(JobQuery query, Viewer viewer) throws SQLException {
    return run(new JobSearch(database.dialect(), query, viewer));
  }

  /** The newest run of an array's element, such as {@code 4711_3}. */
  public Optional<Job> arrayElement(String id, Viewer viewer) throws SQLException {
    var search = new JobSearch(database.dialect(), JobQuery.of("", 0, JobQuery.MAX_LIMIT), viewer);
    search.require(SearchText.arrayElement(id));
    return run(search).jobs().stream()
        .map(ListedJob::job)
        .max(Comparator.comparingLong(Job::startedAt));
  }

  private JobPage run(JobSearch search) throws SQLException {
    boolean behind = catchingUp.getAsBoolean();
    return database.read(connection -> search.run(connection, clock.millis(), behind));
  }

  public WasteReport waste(WasteQuery query, Viewer viewer) throws SQLException {
    boolean behind = catchingUp.getAsBoolean();
    var search = new WasteSearch(query, viewer, clock.millis(), retention);
    return database.read(connection -> search.run(connection, behind));
  }

  public Optional<EarlierRuns> earlierRuns(String runId, Viewer viewer) throws SQLException {
    return database.read(
        connection -> EarlierRunSearch.run(connection, database.dialect(), runId, viewer));
  }

  /** Of the last 30 days. They come from everybody's jobs, so only those who see all get any. */
  public List<SlowNode> slowNodes(Viewer viewer) throws SQLException {
    return viewer.seesAll()
        ? database.read(connection -> UnevenNodes.slowest(connection, clock.millis()))
        : List.of();
  }
}
