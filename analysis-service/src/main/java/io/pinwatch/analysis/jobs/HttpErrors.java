package io.pinwatch.analysis.jobs;

import io.pinwatch.service.Answers;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;

/** The reasons not to answer a question about jobs. */
public final class HttpErrors {
  private HttpErrors() {}

  public static WebApplicationException badQuery(String reason) {
    return new WebApplicationException(text(400, reason).build());
  }

  public static WebApplicationException noSuchJob() {
    return new WebApplicationException(text(404, "there is no job with this id").build());
  }

  static WebApplicationException notReady() {
    return unavailable("part of the analysis is loading its state or does not answer");
  }

  static WebApplicationException busy() {
    return unavailable("too many large answers are under way");
  }

  static WebApplicationException noDatabase() {
    return unavailable("the history's database does not answer in time");
  }

  private static WebApplicationException unavailable(String reason) {
    return new WebApplicationException(
        text(503, reason + "; try again").header(HttpHeaders.RETRY_AFTER, 2).build());
  }

  private static Response.ResponseBuilder text(int status, String reason) {
    return Response.status(status).type(Answers.PLAIN_TEXT).entity(reason + "\n");
  }
}
