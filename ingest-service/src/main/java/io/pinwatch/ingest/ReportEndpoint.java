package io.pinwatch.ingest;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.ingest.Rejection.Reason;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.report.read.Reports;
import io.pinwatch.report.read.input.ReadBudget;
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
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** {@code POST /api/v1/reports}: a report file, each of whose runs becomes a job. */
@Singleton
class ReportEndpoint {
  private static final BoundedBodyHandler.Limits LIMITS =
      new BoundedBodyHandler.Limits(
          ReadBudget.MAX_BYTES, Duration.ofMinutes(5), ReadBudget.MAX_BYTES);

  private final RecordWriter events;
  // One at a time, since a report takes many times its size while it is read.
  private final WorkerExecutor reader;

  private record Upload(UploadId id, int runs, ByteString event) {}

  ReportEndpoint(RecordWriter events, Vertx vertx) {
    this.events = events;
    this.reader = vertx.createSharedWorkerExecutor("report-reader", 1);
  }

  void route(@Observes Router router, MeterRegistry meters) {
    new BoundedBodyHandler("report", LIMITS, meters, this::take).open(router, "/api/v1/reports");
  }

  private Future<?> take(RoutingContext context, byte[] body) {
    String name = context.request().getParam("name", "report");
    return reader
        .executeBlocking(() -> read(name, body), false)
        .compose(upload -> publish(context, Objects.requireNonNull(upload)));
  }

  private Future<?> publish(RoutingContext context, Upload upload) {

    return events
        .write(
            Topic.REPORTS,
            upload.id().text(),
            upload.event().toByteArray(),
            System.currentTimeMillis())
        .onSuccess(_ -> answer(context, upload));
  }

  private static Upload read(String name, byte[] body) throws IOException {
    try {
      List<Run> runs = Reports.read(name, body);
      return new Upload(
          UploadId.of(body), runs.size(), ByteString.copyFrom(PackedRuns.pack(name, runs)));
    } catch (ReportException e) {
      throw new Rejection(
          e.tooLarge() ? Reason.TOO_LARGE : Reason.INVALID, String.valueOf(e.getMessage()));
    }
  }

  private static void answer(RoutingContext context, Upload upload) {
    List<String> jobs = IntStream.range(0, upload.runs()).mapToObj(upload.id()::jobId).toList();
    context.response().putHeader("Content-Type", "application/json");
    context.end(JsonObject.of("jobs", jobs).toBuffer());
  }
}
