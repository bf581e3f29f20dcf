package io.pinwatch.analysis.jobs;

import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Neighbour;
import io.pinwatch.run.Run;
import io.pinwatch.service.access.Viewer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows a viewer the neighbours that they may see, and all others as one entry with no name. */
record VisibleNeighbours(Viewer viewer) {
  JobPage in(JobPage page) {
    List<ListedJob> jobs =
        page.jobs().stream()
            .map(job -> job.withFindings(in(job.findings(), Neighbour::runId)))
            .toList();
    return new JobPage(
        jobs, page.total(), page.more(), page.offset(), page.limit(), page.catchingUp());
  }

  Run in(Run run, Function<Neighbour, @Nullable String> runIds) {
    return run.withFindings(in(run.findings(), runIds));
  }

  private List<Finding> in(List<Finding> findings, Function<Neighbour, @Nullable String> runIds) {
    return findings.stream().map(finding -> in(finding, runIds)).toList();
  }

  private Finding in(Finding finding, Function<Neighbour, @Nullable String> runIds) {
    var shown = new ArrayList<Neighbour>();
    double hidden = 0;
    for (Neighbour other : finding.neighbours()) {
      if (other.job() != null
          && viewer.sees(
              Objects.requireNonNullElse(other.user(), ""),
              Objects.requireNonNullElse(other.namespace(), ""))) {
        shown.add(other.withRunId(runIds.apply(other)));
      } else {
        hidden += other.pus();
      }
    }
    if (hidden > 0) {
      shown.add(Neighbour.hidden(hidden));
    }
    shown.sort(Neighbour.WORST_FIRST);
    return finding.withNeighbours(shown);
  }
}
