package io.pinwatch.analysis.jobs;

import io.pinwatch.report.html.Download;
import io.pinwatch.report.json.JsonWriter;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.function.Function;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** The API for jobs and their totals. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public class JobsApi {
  private static final int USUAL_LIMIT = 100;

  private final Jobs jobs;

  private final RunStreamer streamer;

  JobsApi(Jobs jobs, RunStreamer streamer) {
    this.jobs = jobs;
    this.streamer = streamer;
  }

  @GET
  @Path("jobs")
  public byte[] list(@Context UriInfo request) {
    return JsonWriter.bytes(jobs.search(read(request, given -> given.jobQuery(USUAL_LIMIT))));
  }

  @GET
  @Path("jobs/{id}")
  public StreamingOutput one(
      @PathParam("id") String id,
      @Context ServerRequestContext request,
      @Context HttpServerResponse response) {
    return streamer.stream(
        Download.JSON,
        List.of(id),
        () -> List.of(jobs.run(id).orElseThrow(HttpErrors::noSuchJob)),
        request,
        response);
  }

  @GET
  @Path("waste")
  public byte[] waste(@Context UriInfo request) {
    return JsonWriter.bytes(jobs.waste(read(request, Parameters::wasteQuery)));
  }

  private static <T> T read(UriInfo request, Function<Parameters, T> reader) {
    try {
      var given = new Parameters(request.getQueryParameters(), System.currentTimeMillis());
      T query = reader.apply(given);
      given.refuseOthers();
      return query;
    } catch (IllegalArgumentException e) {
      throw HttpErrors.badQuery(String.valueOf(e.getMessage()));
    }
  }
}
