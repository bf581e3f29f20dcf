package io.pinwatch.analysis.jobs;

import io.pinwatch.live.tables.LazyNodes;
import io.pinwatch.report.html.Download;
import io.pinwatch.run.Run;
import io.vertx.core.http.HttpServerResponse;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.function.Supplier;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** Sends runs as a file, node by node, and only as fast as the client reads. */
@Singleton
public class RunStreamer {
  private final RequestLimiter limiter;

  RunStreamer(RequestLimiter limiter) {
    this.limiter = limiter;
  }

  /** Loads the runs of these ids now, so that a refusal comes before the first byte. */
  public StreamingOutput stream(
      Download file,
      List<String> ids,
      Supplier<List<Run>> loader,
      ServerRequestContext request,
      HttpServerResponse response) {
    List<Run> runs = limiter.download(ids, loader);
    Runnable release =
        limiter.reserve(runs.stream().mapToLong(run -> LazyNodes.rowsHeld(run.nodes())).sum());
    request.registerCompletionCallback(_ -> release.run());
    return out -> {
      try {
        file.write(runs, out);
      } catch (RuntimeException e) {
        // A replica may go away meanwhile. Half a CSV file must not look like a whole one.
        if (response.headWritten()) {
          var _ = response.reset();
        }
        throw e;
      }
    };
  }
}
