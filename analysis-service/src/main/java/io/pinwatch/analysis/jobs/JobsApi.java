package io.pinwatch.analysis.jobs;

import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code GET /api/v1/jobs} and {@code GET /api/v1/jobs/{id}}. */
@Path("/api/v1/jobs")
@Produces(MediaType.APPLICATION_JSON)
public class JobsApi {
  private final Jobs jobs;

  public record Page(
      List<Entry> jobs, int total, int offset, int limit, @Nullable Long listedSince) {}

  public record Entry(
      String id,
      Job.State state,
      @Nullable String cluster,
      @Nullable String user,
      @Nullable String namespace,
      @Nullable String program,
      long startedAt,
      long sampledAt,
      @Nullable Integer silentNodes,
      double wastedCoreSeconds,
      Metrics metrics,
      @Nullable Metrics rolling,
      List<Finding> findings) {

    static Entry of(JobPage.Row row) {
      Job job = row.job();
      return new Entry(
          job.id(),
          job.state(),
          job.cluster(),
          job.user(),
          job.namespace(),
          row.program(),
          job.startedAt(),
          job.sampledAt(),
          job.silentNodes(),
          row.wastedCoreSeconds(),
          row.metrics(),
          row.rolling(),
          row.findings());
    }
  }

  JobsApi(Jobs jobs) {
    this.jobs = jobs;
  }

  @GET
  public byte[] list(
      @QueryParam("q") @DefaultValue("") String text,
      @QueryParam("job") @DefaultValue("") String job,
      @QueryParam("user") @DefaultValue("") String user,
      @QueryParam("node") @DefaultValue("") String node,
      @QueryParam("state") @DefaultValue("") String state,
      @QueryParam("offset") @DefaultValue("0") String offset,
      @QueryParam("limit") @DefaultValue("100") String limit) {
    JobQuery query;
    try {
      query =
          new JobQuery(
              text,
              job,
              user,
              node,
              state(state),
              Integer.parseInt(offset),
              Integer.parseInt(limit));
    } catch (NumberFormatException _) {
      throw HttpErrors.badQuery("offset and limit must be whole numbers");
    } catch (IllegalArgumentException e) {
      throw HttpErrors.badQuery(String.valueOf(e.getMessage()));
    }
    JobPage page = jobs.search(query);
    List<Entry> entries = page.rows().stream().map(Entry::of).toList();
    return JsonWriter.bytes(
        new Page(entries, page.total(), query.offset(), query.limit(), page.listedSince()));
  }

  @GET
  @Path("{id}")
  public byte[] one(@PathParam("id") String id) {
    return RunJson.bytes(List.of(jobs.run(id).orElseThrow(HttpErrors::noSuchJob)));
  }

  private static Job.@Nullable State state(String name) {
    return switch (name) {
      case "" -> null;
      case "running" -> Job.State.RUNNING;
      case "ended" -> Job.State.ENDED;
      default -> throw new IllegalArgumentException("state must be running or ended");
    };
  }
}
