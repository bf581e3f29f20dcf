package io.pinwatch.report.html;

import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The page of one run, or of several side by side.
 *
 * @param query what selects these runs at the service that serves the page; null in a file
 * @param reportQuery what selects all runs of this run's report, if it has others
 */
public record RunPage(List<Run> runs, @Nullable String query, @Nullable String reportQuery) {
  /** Writes a self-contained file in UTF-8, and leaves the stream open. */
  public static void write(List<Run> runs, OutputStream out) throws IOException {
    Templates.write("runs.jte", new RunPage(runs, null, null), out);
  }

  public byte[] bytes() {
    return Templates.render("runs.jte", this);
  }

  public String title() {
    return runs.size() == 1 ? runs.getFirst().name() : runs.size() + " runs";
  }

  public boolean served() {
    return query != null;
  }

  /** The served page's address for good, which its script puts in the address bar. */
  public String permanentAddress() {
    Job only = runs.size() == 1 ? runs.getFirst().job() : null;
    return only == null ? "/compare?" + query : PageLinks.job(only.permanentId());
  }

  /** Whether the page goes on updating itself. A lost job may still report. */
  public boolean live() {
    return served()
        && runs.stream().anyMatch(run -> run.job() != null && run.job().state() != Job.State.ENDED);
  }

  public List<Download> downloads() {
    return Download.offered(runs, served());
  }

  /** Where the page fetches its job's earlier runs; null unless it shows one job. */
  public @Nullable String earlierRunsAddress() {
    Job job = served() && runs.size() == 1 ? runs.getFirst().job() : null;
    return job == null ? null : permanentAddress() + "/earlier";
  }
}
