package io.pinwatch.ingest;

import io.github.bucket4j.TimeMeter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.NewerFormatException;
import io.pinwatch.ingest.Rejection.Reason;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.wire.Frame;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** {@code POST /api/v1/frames}: one frame from a collector. */
@Singleton
class FrameEndpoint {
  private static final BoundedBodyHandler.Limits LIMITS =
      new BoundedBodyHandler.Limits(Frames.MAX_BYTES, Duration.ofSeconds(10), 64 << 20);
  private static final Pattern MILLISECONDS = Pattern.compile("[0-9]{1,12}");

  private final RecordWriter events;
  private final OldFrameLimiter oldFrames;
  private final PauseDetector pauseDetector = new PauseDetector(System::nanoTime);

  FrameEndpoint(
      RecordWriter events, @ConfigProperty(name = "pinwatch.catch-up-rate") int catchUpRate) {
    this.events = events;
    this.oldFrames = new OldFrameLimiter(catchUpRate, TimeMeter.SYSTEM_NANOTIME);
  }

  void route(@Observes Router router, MeterRegistry meters, Vertx vertx) {
    vertx.setPeriodic(PauseDetector.PERIOD.toMillis(), _ -> pauseDetector.beat());
    new BoundedBodyHandler("frame", LIMITS, meters, this::take).open(router, "/api/v1/frames");
  }

  private Future<?> take(RoutingContext context, byte[] body) {
    long age = age(context.request().getHeader(Frames.AGE_HEADER));
    if (!pauseDetector.beat()) {
      throw new Rejection(Reason.UNAVAILABLE, "the service was paused; try again");
    }
    if (!oldFrames.admits(age)) {
      throw new Rejection(Reason.DEFERRED, "too many old frames are arriving; try again");
    }
    long sampledAt = System.currentTimeMillis() - age;
    Frame frame = decode(body);
    return events
        .write(Topic.FRAMES, frame.getCluster() + "/" + frame.getNode(), body, sampledAt)
        .onSuccess(_ -> context.response().setStatusCode(204).end());
  }

  private static long age(@Nullable String header) {
    if (header == null) {
      return 0;
    }
    if (!MILLISECONDS.matcher(header).matches()) {
      throw new Rejection(Reason.INVALID, Frames.AGE_HEADER + " must be a number of milliseconds");
    }
    return Long.parseLong(header);
  }

  private static Frame decode(byte[] body) {
    try {
      return Frames.decode(body);
    } catch (BadFrameException e) {
      if (NewerFormatException.isBehind(e)) {
        // The collector then keeps the frame until this service is upgraded.
        throw new Rejection(Reason.UNAVAILABLE, String.valueOf(e.getMessage()));
      }
      throw new Rejection(
          e.tooLarge() ? Reason.TOO_LARGE : Reason.INVALID, String.valueOf(e.getMessage()));
    }
  }
}
