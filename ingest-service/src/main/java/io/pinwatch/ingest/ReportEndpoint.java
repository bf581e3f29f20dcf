package io.pinwatch.ingest;

import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.ingest.Rejection.Reason;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.Reports;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.topics.Topic;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** {@code POST /api/v1/reports}: a report file, each of whose runs becomes a job. */
@Singleton
class ReportEndpoint {

  private final Events events;
  // One at a time, since a report takes many times its size while it is read.
  private final WorkerExecutor reader;

  private record Upload(UploadId id, int runs, ByteArrayOutputStream event) {}

  ReportEndpoint(Events events, Vertx vertx) {
    this.events = events;
    this.reader = vertx.createSharedWorkerExecutor("report-reader", 1);
  }

  void route(@Observes Router router, MeterRegistry meters) {
    router
        .post("/api/v1/reports")
        .handler(new Door("report", Reports.MAX_BYTES, Reports.MAX_BYTES, meters, this::take));
  }

  private Future<?> take(RoutingContext context, byte[] body) {
    String name = context.request().getParam("name", "report");
    return reader
        .executeBlocking(() -> read(name, body), false)
        .compose(upload -> publish(context, Objects.requireNonNull(upload)));
  }

  private Future<?> publish(RoutingContext context, Upload upload) {
    byte[] event = upload.event().toByteArray();
    return events
        .write(Topic.REPORTS, upload.id().text(), event, System.currentTimeMillis())
        .onSuccess(_ -> answer(context, upload));
  }

  private static Upload read(String name, byte[] body) throws IOException {
    List<Run> runs;
    try {
      runs = Reports.read(name, body);
    } catch (ReportException e) {
      throw new Rejection(Reason.INVALID, String.valueOf(e.getMessage()));
    }
    var event = new ByteArrayOutputStream();
    try (var packed = new GZIPOutputStream(event)) {
      RunJson.write(runs, packed);
    }
    return new Upload(UploadId.of(body), runs.size(), event);
  }

  private static void answer(RoutingContext context, Upload upload) {
    List<String> jobs = IntStream.range(0, upload.runs()).mapToObj(upload.id()::jobId).toList();
    context.response().putHeader("Content-Type", "application/json");
    context.end(JsonObject.of("jobs", jobs).toBuffer());
  }
}
