package io.pinwatch.analysis.pages;

import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.history.WasteQuery;
import io.pinwatch.analysis.jobs.Jobs;
import io.pinwatch.analysis.jobs.Parameters;
import io.pinwatch.history.Dimension;
import io.pinwatch.history.WasteReport;
import io.pinwatch.report.csv.HistoryCsv;
import io.pinwatch.report.html.ClusterPage;
import io.pinwatch.report.html.EarlierRunsPage;
import io.pinwatch.report.html.WastePage;
import io.pinwatch.service.UploadId;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The pages that are made from the history alone. */
@Path("/")
public class HistoryPages {
  private final Jobs jobs;

  HistoryPages(Jobs jobs) {
    this.jobs = jobs;
  }

  @GET
  public Response cluster(@Context UriInfo request) {
    long now = System.currentTimeMillis();
    var given = new Parameters(request.getQueryParameters(), now);
    JobQuery query = Html.fromAddress(() -> given.jobQuery(ClusterPage.ROWS));
    var page = new ClusterPage(jobs.search(query), given.text("q"), given.filters(), null);
    if (page.isWholeList() && query.offset() == 0) {
      WasteQuery week =
          new Parameters(Map.of("by", List.of(Dimension.CAUSE.id())), now).wasteQuery();
      page = page.withWeek(jobs.waste(week));
    }
    return Html.page(page.bytes());
  }

  @GET
  @Path("waste")
  public Response waste(@Context UriInfo request) {
    var given = new Parameters(request.getQueryParameters(), System.currentTimeMillis());
    WasteReport report = totals(given, WastePage.ROWS);
    return Html.page(new WastePage(report, given.filters()).bytes());
  }

  @GET
  @Path("waste.csv")
  public Response wasteCsv(@Context UriInfo request) throws IOException {
    var given = new Parameters(request.getQueryParameters(), System.currentTimeMillis());
    var csv = new StringBuilder();
    HistoryCsv.waste(totals(given, WasteQuery.MAX_LIMIT), csv);
    return Response.ok(csv.toString(), "text/csv; charset=utf-8")
        .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=waste.csv")
        .build();
  }

  private WasteReport totals(Parameters given, int rows) {
    WasteQuery query = Html.fromAddress(given::wasteQuery);
    return jobs.waste(new WasteQuery(query.by(), query.key(), query.since(), query.until(), rows));
  }

  /** The job's page fetches this by itself, so that it never waits for the database. */
  @GET
  @Path("jobs/{runId}/earlier")
  public Response earlierRuns(@PathParam("runId") String runId) {
    return Html.page(
        new EarlierRunsPage(jobs.earlierRuns(runId).orElse(null), UploadId.ofJob(runId).isPresent())
            .bytes());
  }
}
