package io.pinwatch.ingest;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.ingest.Rejection.Reason;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;

/**
 * Lets the bodies of one endpoint in, within a limit for each and a budget for all that are not yet
 * answered, so that memory stays bounded while Kafka is slow. Counts how each request ends.
 */
final class Door implements Handler<RoutingContext> {
  private static final int MIB = 1 << 20;
  // About what a waiting request takes besides its body.
  private static final int OVERHEAD = 4096;

  private final String what;
  private final int limit;
  private final Semaphore budget;
  private final BiFunction<RoutingContext, byte[], Future<?>> taker;
  private final Counter accepted;
  private final Map<Reason, Counter> rejected = new EnumMap<>(Reason.class);

  /**
   * @param taker answers the request, or fails with a {@link Rejection}
   */
  Door(
      String what,
      int limit,
      int budget,
      MeterRegistry meters,
      BiFunction<RoutingContext, byte[], Future<?>> taker) {
    this.what = what;
    this.limit = limit;
    this.budget = new Semaphore(budget + OVERHEAD);
    this.taker = taker;
    this.accepted = counter(meters, what, "accepted");
    for (Reason reason : Reason.values()) {
      rejected.put(reason, counter(meters, what, reason.name().toLowerCase(Locale.ROOT)));
    }
  }

  private static Counter counter(MeterRegistry meters, String what, String outcome) {
    return Counter.builder("pinwatch.ingest." + what + "s")
        .description("Requests that brought a " + what + ", by how they ended")
        .tag("outcome", outcome)
        .register(meters);
  }

  @Override
  public void handle(RoutingContext context) {
    var body = new Body(context.request());
    body.read()
        .compose(bytes -> taker.apply(context, bytes))
        .onComplete(
            result -> {
              body.release();
              if (result.succeeded()) {
                accepted.increment();
              } else {
                reject(context, result.cause());
              }
            });
  }

  private void reject(RoutingContext context, Throwable failure) {
    Rejection rejection = Rejection.behind(failure);
    if (rejection == null) {
      context.fail(failure);
      return;
    }
    Objects.requireNonNull(rejected.get(rejection.reason())).increment();
    rejection.answer(context);
  }

  /** Takes the bytes as they are, whatever content type the sender claims. */
  private final class Body {
    private final HttpServerRequest request;
    private final Promise<byte[]> whole = Promise.promise();
    private Buffer bytes = Buffer.buffer();
    private int held;

    Body(HttpServerRequest request) {
      this.request = request;
    }

    Future<byte[]> read() {
      String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
      if (declared != null && Long.parseLong(declared) > limit) {
        whole.fail(tooLarge());
      } else if (request.isEnded()) {
        return Future.succeededFuture(new byte[0]);
      } else if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
        request.response().writeContinue();
      }
      request
          .handler(this::append)
          .endHandler(_ -> end())
          .exceptionHandler(_ -> whole.tryFail(new Rejection(Reason.INVALID, "cut short")))
          .resume();
      return whole.future();
    }

    private void append(Buffer chunk) {
      if (whole.future().isComplete()) {
        return;
      }
      int cost = chunk.length() + (held == 0 ? OVERHEAD : 0);
      if (chunk.length() > limit - bytes.length()) {
        whole.fail(tooLarge());
      } else if (budget.tryAcquire(cost)) {
        held += cost;
        bytes.appendBuffer(chunk);
      } else {
        whole.fail(new Rejection(Reason.BUSY, "too many " + what + "s are waiting; try again"));
      }
    }

    private void end() {
      byte[] all = bytes.getBytes();
      bytes = Buffer.buffer();
      whole.tryComplete(all);
    }

    private Rejection tooLarge() {
      return new Rejection(
          Reason.TOO_LARGE, "a %s may have at most %d MiB".formatted(what, limit / MIB));
    }

    void release() {
      bytes = Buffer.buffer();
      budget.release(held);
    }
  }
}
