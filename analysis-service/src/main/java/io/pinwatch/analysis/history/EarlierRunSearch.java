package io.pinwatch.analysis.history;

import io.pinwatch.frame.Schedulers;
import io.pinwatch.history.Dimension;
import io.pinwatch.history.EarlierRuns;
import io.pinwatch.history.ListedJob;
import io.pinwatch.run.Job;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the earlier runs of a job. They have its owner, cluster and program, and whichever it has
 * of a name, a workload, an index in an array and an id that its owner chose.
 */
final class EarlierRunSearch {
  private static final int MOST_READ = 100;
  private static final int MOST_LISTED = 5;

  private record Likeness(
      List<String> owners,
      String cluster,
      String program,
      String name,
      String workload,
      String arrayIndex,
      String chosenId) {
    static Likeness of(JobStatus status) {
      JobDetails details = status.getDetails();
      JobIdentity job = status.getJob();
      boolean chosen = job.getChosen() && !Schedulers.isBatch(job.getScheduler());
      return new Likeness(
          Owners.of(JobRecord.newBuilder().setStatus(status).build()),
          status.getCluster(),
          status.getProgram(),
          details.getName(),
          details.getWorkload(),
          details.getArrayIndex(),
          chosen ? job.getId() : "");
    }

    /** The search text of every such run holds these. */
    List<String> texts() {
      return Stream.concat(
              Stream.of(
                  SearchText.owner(owners.getFirst()),
                  SearchText.exactly(Dimension.PROGRAM, program)),
              Stream.of(name, workload, chosenId)
                  .filter(text -> !text.isEmpty())
                  .map(SearchText::word))
          .toList();
    }
  }

  private EarlierRunSearch() {}

  /** Empty unless the history has this run and the viewer may see it. */
  static Optional<EarlierRuns> run(
      Connection connection, Dialect dialect, String runId, Viewer viewer) throws SQLException {
    List<Long> seq =
        Sql.of("SELECT seq FROM job WHERE run_id = ?", StoredNames.of(runId)).numbers(connection);
    for (JobStatus status : JobTable.statuses(connection, seq)) {
      if (!status.getUploaded()
          && viewer.sees(status.getJob().getUser(), status.getJob().getNamespace())) {
        return Optional.of(
            new EarlierRuns(
                ListedJob.of(status), status.getTooShort(), before(status, connection, dialect)));
      }
    }
    return Optional.empty();
  }

  private static List<ListedJob> before(JobStatus status, Connection connection, Dialect dialect)
      throws SQLException {
    Likeness wanted = Likeness.of(status);
    if (wanted.owners().isEmpty() || wanted.program().isEmpty()) {
      return List.of();
    }
    var query =
        new JobQuery(
            List.of(), "", Map.of(), Job.State.ENDED, null, status.getStartedAt(), 0, MOST_READ);
    var search = new JobSearch(dialect, query, Viewer.OPERATOR);
    wanted.texts().forEach(search::require);
    if (!wanted.arrayIndex().isEmpty()) {
      search.require(SearchText.arrayIndex(wanted.arrayIndex()));
    }
    return search.newest(connection).stream()
        .filter(other -> !other.getUploaded() && Likeness.of(other).equals(wanted))
        .limit(MOST_LISTED)
        .map(ListedJob::of)
        .toList();
  }
}
