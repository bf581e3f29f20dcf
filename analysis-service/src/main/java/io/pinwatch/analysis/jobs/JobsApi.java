package io.pinwatch.analysis.jobs;

import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.report.json.RunJson;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.function.Function;

/** The API for jobs and their totals. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public class JobsApi {
  private static final int USUAL_LIMIT = 100;

  private final Jobs jobs;

  JobsApi(Jobs jobs) {
    this.jobs = jobs;
  }

  @GET
  @Path("jobs")
  public byte[] list(@Context UriInfo request) {
    return JsonWriter.bytes(jobs.search(read(request, given -> given.jobQuery(USUAL_LIMIT))));
  }

  @GET
  @Path("jobs/{id}")
  public byte[] one(@PathParam("id") String id) {
    return RunJson.bytes(List.of(jobs.run(id).orElseThrow(HttpErrors::noSuchJob)));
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
