package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.Streams;
import io.pinwatch.service.access.Viewers;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;

/** Answers another replica from this one's partitions alone. */
@Path(ReplicaApi.PATH)
public class ReplicaApi {
  static final String PATH = "/replicas/v1/questions";

  private final Streams streams;
  private final Viewers viewers;

  ReplicaApi(Streams streams, Viewers viewers) {
    this.streams = streams;
    this.viewers = viewers;
  }

  @POST
  @Produces(MediaType.APPLICATION_JSON)
  public byte[] answer(byte[] body) throws IOException {
    // A question names its own viewer, so only those who see everything anyway may put one.
    if (!viewers.current().seesAll()) {
      throw new ForbiddenException();
    }
    Question<?> question;
    try {
      question = QuestionCoding.readQuestion(body);
    } catch (IOException _) {
      throw HttpErrors.badQuery("this release does not know the question");
    }
    return QuestionCoding.write(question.askOf(streams.analysis()));
  }
}
