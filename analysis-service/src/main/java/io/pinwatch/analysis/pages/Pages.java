package io.pinwatch.analysis.pages;

import io.pinwatch.analysis.history.JobQuery;
import io.pinwatch.analysis.jobs.Jobs;
import io.pinwatch.analysis.jobs.Parameters;
import io.pinwatch.report.Comparison;
import io.pinwatch.report.RunLabels;
import io.pinwatch.report.html.ClusterPage;
import io.pinwatch.report.html.Download;
import io.pinwatch.report.html.Excerpt;
import io.pinwatch.report.html.PageLinks;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The pages for people, and their downloads. */
@Path("/")
public class Pages {
  private static final int MOST_COMPARED = ClusterPage.ROWS;

  private final Jobs jobs;

  private record Selection(List<Run> runs, String query) {
    /** With the job of this permanent id first, and with names that differ. */
    Selection startingWith(String baseline) {
      List<Run> ordered =
          RunLabels.distinct(runs).stream()
              .sorted(
                  Comparator.comparing(
                      run -> !Objects.requireNonNull(run.job()).permanentId().equals(baseline)))
              .toList();
      return new Selection(ordered, PageLinks.withBaseline(query, baseline));
    }
  }

  Pages(Jobs jobs) {
    this.jobs = jobs;
  }

  @GET
  public Response cluster(@Context UriInfo request) {
    var given = new Parameters(request.getQueryParameters(), System.currentTimeMillis());
    JobQuery query;
    try {
      query = given.jobQuery(ClusterPage.ROWS);
    } catch (IllegalArgumentException e) {
      throw Html.refusal(400, "Bad address", "In the address, " + e.getMessage() + ".");
    }
    return Html.page(new ClusterPage(jobs.search(query), given.text("q"), given.filters()).bytes());
  }

  @GET
  @Path("jobs/{id}")
  public Response job(
      @PathParam("id") String id, @QueryParam("node") @DefaultValue("") String node) {
    boolean hasSiblings =
        UploadId.ofJob(id).flatMap(upload -> jobs.run(upload.jobId(1))).isPresent();
    String report = hasSiblings ? PageLinks.report(id) : null;
    List<Run> runs = List.of(Excerpt.of(run(id), node));
    return Html.page(new RunPage(runs, PageLinks.jobs(runs), report).bytes());
  }

  @GET
  @Path("compare")
  public Response compare(
      @QueryParam("job") List<String> ids,
      @QueryParam("report") @DefaultValue("") String report,
      @QueryParam("baseline") @DefaultValue("") String baseline,
      @QueryParam("node") @DefaultValue("") String node) {
    Selection selection = select(ids, report).startingWith(baseline);
    List<Run> runs = selection.runs().stream().map(run -> Excerpt.of(run, node)).toList();
    return Html.page(new RunPage(runs, selection.query(), null).bytes());
  }

  @GET
  @Path("download/{name}")
  public Response download(
      @PathParam("name") String name,
      @QueryParam("job") List<String> ids,
      @QueryParam("report") @DefaultValue("") String report,
      @QueryParam("baseline") @DefaultValue("") String baseline) {
    Download file =
        Download.named(name)
            .orElseThrow(() -> Html.refusal(404, "No such download", "A job's page lists them."));
    List<Run> runs = select(ids, report).startingWith(baseline).runs();
    StreamingOutput content = out -> file.write(runs, out);
    return Response.ok(content, file.mediaType())
        .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=" + file.fileName())
        .build();
  }

  private Selection select(List<String> ids, String report) {
    if (!report.isEmpty()) {
      List<Run> runs = jobs.siblings(report);
      if (runs.isEmpty()) {
        throw Html.refusal(404, "No such report", "It has expired, or was never uploaded.");
      }
      return new Selection(runs, PageLinks.report(report));
    }
    if (ids.isEmpty() || ids.size() > MOST_COMPARED) {
      throw Html.refusal(400, "Bad address", "Choose 1 to " + MOST_COMPARED + " jobs.");
    }
    List<Run> runs = Comparison.inDefaultOrder(ids.stream().distinct().map(this::run).toList());
    return new Selection(runs, PageLinks.jobs(runs));
  }

  private Run run(String id) {
    return jobs.run(id)
        .orElseThrow(
            () -> Html.refusal(404, "No such job", "It has expired, or has not been seen yet."));
  }
}
