package io.pinwatch.analysis.pages;

import io.pinwatch.analysis.jobs.Jobs;
import io.pinwatch.analysis.jobs.RequestLimiter;
import io.pinwatch.analysis.jobs.RunStreamer;
import io.pinwatch.report.Comparison;
import io.pinwatch.report.RunLabels;
import io.pinwatch.report.html.ClusterPage;
import io.pinwatch.report.html.Download;
import io.pinwatch.report.html.Excerpt;
import io.pinwatch.report.html.PageLinks;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** The pages of jobs, and their downloads. */
@Path("/")
public class Pages {
  private static final int MOST_COMPARED = ClusterPage.ROWS;

  private final Jobs jobs;
  private final RequestLimiter limiter;
  private final RunStreamer streamer;

  private record Selection(List<Run> runs, String query) {
    Selection excerpts(String node) {
      return new Selection(
          runs.stream().map(run -> Excerpt.of(run, node, runs.size())).toList(), query);
    }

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

  Pages(Jobs jobs, RequestLimiter limiter, RunStreamer streamer) {
    this.jobs = jobs;
    this.limiter = limiter;
    this.streamer = streamer;
  }

  @GET
  @Path("jobs/{id}")
  public Response job(
      @PathParam("id") String id, @QueryParam("node") @DefaultValue("") String node) {
    return limiter.page(List.of(id), () -> jobPage(id, node));
  }

  private Response jobPage(String id, String node) {
    boolean hasSiblings =
        UploadId.ofJob(id).flatMap(upload -> jobs.run(upload.jobId(1))).isPresent();
    String report = hasSiblings ? PageLinks.report(id) : null;
    List<Run> runs = List.of(jobs.excerpt(id, node, 1).orElseThrow(Pages::noSuchJob));
    return Html.page(new RunPage(runs, PageLinks.jobs(runs), report).bytes());
  }

  @GET
  @Path("compare")
  public Response compare(
      @QueryParam("job") List<String> ids,
      @QueryParam("report") @DefaultValue("") String report,
      @QueryParam("baseline") @DefaultValue("") String baseline,
      @QueryParam("node") @DefaultValue("") String node) {
    return limiter.page(
        report.isEmpty() ? ids : List.of(report),
        () -> {
          Selection selection =
              report.isEmpty()
                  ? chosen(ids, id -> jobs.excerpt(id, node, ids.size()))
                  : ofReport(report).excerpts(node);
          Selection ordered = selection.startingWith(baseline);
          return Html.page(new RunPage(ordered.runs(), ordered.query(), null).bytes());
        });
  }

  @GET
  @Path("download/{name}")
  public Response download(
      @PathParam("name") String name,
      @QueryParam("job") List<String> ids,
      @QueryParam("report") @DefaultValue("") String report,
      @QueryParam("baseline") @DefaultValue("") String baseline,
      @Context ServerRequestContext request,
      @Context HttpServerResponse response) {
    Download file =
        Download.named(name)
            .orElseThrow(() -> Html.refusal(404, "No such download", "A job's page lists them."));
    Supplier<Selection> selection =
        () -> report.isEmpty() ? chosen(ids, id -> jobs.run(id, ids.size())) : ofReport(report);
    StreamingOutput content =
        streamer.stream(
            file,
            report.isEmpty() ? ids : List.of(report),
            () -> selection.get().startingWith(baseline).runs(),
            request,
            response);
    return Response.ok(content, file.mediaType())
        .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=" + file.fileName())
        .build();
  }

  private Selection ofReport(String report) {
    List<Run> runs = jobs.siblings(report);
    if (runs.isEmpty()) {
      throw Html.refusal(404, "No such report", "It has expired, or was never uploaded.");
    }
    return new Selection(runs, PageLinks.report(report));
  }

  private static Selection chosen(List<String> ids, Function<String, Optional<Run>> loader) {
    if (ids.isEmpty() || ids.size() > MOST_COMPARED) {
      throw Html.refusal(400, "Bad address", "Choose 1 to " + MOST_COMPARED + " jobs.");
    }
    List<Run> runs =
        Comparison.inDefaultOrder(
            ids.stream()
                .distinct()
                .map(id -> loader.apply(id).orElseThrow(Pages::noSuchJob))
                .toList());
    return new Selection(runs, PageLinks.jobs(runs));
  }

  private static WebApplicationException noSuchJob() {
    return Html.refusal(404, "No such job", "It has expired, or has not been seen yet.");
  }
}
