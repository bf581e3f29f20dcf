package io.pinwatch.ingest;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.ingest.Rejection.Reason;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.PackedRuns;
import io.pinwatch.report.read.Reports;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewers;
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
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** {@code POST /api/v1/reports}: a report file, or a form of several. Each run becomes a job. */
@Singleton
class ReportEndpoint {
  private static final BoundedBodyHandler.Limits LIMITS =
      new BoundedBodyHandler.Limits(
          ReadBudget.MAX_BYTES, Duration.ofMinutes(5), ReadBudget.MAX_BYTES);

  private final RecordWriter events;
  private final Thresholds thresholds = Thresholds.from(System::getenv);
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
    String type = Objects.requireNonNullElse(context.request().getHeader("Content-Type"), "");
    String user = Viewers.personOf(context);
    return reader
        .executeBlocking(() -> read(name, type, user, body), false)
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

  private Upload read(String name, String type, String user, byte[] body) throws IOException {
    List<Input> files =
        type.toLowerCase(Locale.ROOT).matches("multipart/form-data.*boundary=.*")
            ? FormFiles.of(type, body)
            : List.of(new Input(name, body, ReadBudget.ofUpload()));
    try {
      List<Run> read = Reports.readUpload(files, thresholds);
      List<Run> runs = read.stream().map(Run::withoutArguments).toList();

      // A form's boundary is random. The digest of a saved run would let its readers try guesses
      // at the arguments that were left out.
      boolean byBytes = files.size() == 1 && (!files.getFirst().isJson() || runs.equals(read));
      UploadId id = UploadId.of(byBytes ? files.getFirst().bytes() : RunJson.bytes(runs));
      String file = files.getFirst().name;
      byte[] packed =
          PackedRuns.pack(file, runs.stream().map(run -> id.withOrigin(run, file, user)).toList());
      return new Upload(id, runs.size(), ByteString.copyFrom(packed));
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
