package io.pinwatch.cli;

import io.pinwatch.history.JobPage;
import io.pinwatch.history.ListedJob;
import io.pinwatch.history.WasteReport;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Addresses;
import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads jobs and their totals from a server. */
final class HistoryClient {
  private static final int LARGEST_PAGE = 1000;

  private final ServerClient client;
  private boolean warned;

  HistoryClient(ServerClient client) {
    this.client = client;
  }

  /** A pod chooses its own user, so it is no user's job. */
  static boolean isOf(String user, Job job) {
    return user.equals(job.user()) && job.namespace() == null;
  }

  String site() {
    return client.server().url();
  }

  Optional<Run> job(String id) throws InterruptedException {
    return client
        .find("/api/v1" + Addresses.ofJob(id))
        .map(json -> RunJson.read(site(), json).getFirst());
  }

  /** Passes on the first jobs that the filters select, and returns the last page that was read. */
  JobPage eachJob(Map<String, String> filters, int most, Consumer<ListedJob> action)
      throws InterruptedException {
    var query = new HashMap<>(filters);
    // The order may change between two pages, and then a job can be on both.
    var seen = new HashSet<String>();
    int offset = 0;
    JobPage page;
    do {
      query.put("offset", Integer.toString(offset));
      query.put("limit", Integer.toString(Math.min(LARGEST_PAGE, most - offset)));
      page = client.get("/api/v1/jobs?" + ServerConnection.encoded(query), JobPage.class);
      page.jobs().stream().filter(row -> seen.add(row.job().permanentId())).forEach(action);
      offset += page.jobs().size();
      warnIf(page.catchingUp());
    } while (!page.jobs().isEmpty() && offset < Math.min(most, page.total()));
    return page;
  }

  WasteReport waste(String by, String since) throws InterruptedException {
    WasteReport report =
        client.get(
            "/api/v1/waste?" + ServerConnection.encoded(Map.of("by", by, "since", since)),
            WasteReport.class);
    warnIf(report.catchingUp());
    if (report.more()) {
      Screens.tell(
          "the server gave only the " + report.rows().size() + " rows with the most waste");
    }
    return report;
  }

  private void warnIf(boolean catchingUp) {
    if (catchingUp && !warned) {
      warned = true;
      Screens.tell("the server is still reading its history, so jobs may be missing");
    }
  }
}
