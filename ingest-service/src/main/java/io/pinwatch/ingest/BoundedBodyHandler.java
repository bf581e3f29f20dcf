package io.pinwatch.ingest;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.ingest.Rejection.Reason;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;

/**
 * Lets the bodies of one endpoint in, within limits of size and time for each and a budget for all
 * that are not yet answered, so that memory stays bounded while Kafka or the senders are slow.
 * Counts how each request ends.
 */
final class BoundedBodyHandler {
  private static final int MIB = 1 << 20;
  // About what a waiting request takes besides its body.
  private static final int OVERHEAD = 4096;
  private static final int BEFORE_AUTHENTICATION = -1000;

  /**
   * @param bytes of one body
   * @param time for one body to arrive
   * @param budget bytes of all that are not yet answered
   */
  record Limits(int bytes, Duration time, int budget) {}

  private final String what;
  private final Limits limits;
  private final Semaphore budget;
  private final BiFunction<RoutingContext, byte[], Future<?>> taker;
  private final Counter accepted;
  private final Counter unauthorized;
  private final Map<Reason, Counter> rejected = new EnumMap<>(Reason.class);

  /**
   * @param taker answers the request, or fails with a {@link Rejection}
   */
  BoundedBodyHandler(
      String what,
      Limits limits,
      MeterRegistry meters,
      BiFunction<RoutingContext, byte[], Future<?>> taker) {
    this.what = what;
    this.limits = limits;
    this.budget = new Semaphore(limits.budget() + OVERHEAD);
    this.taker = taker;
    this.accepted = counter(meters, what, "accepted");
    this.unauthorized = counter(meters, what, "unauthorized");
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

  void open(Router router, String path) {
    router.post(path).order(BEFORE_AUTHENTICATION).handler(this::watchForRefusal);
    router.post(path).handler(this::admit);
  }

  private void watchForRefusal(RoutingContext context) {
    context.addHeadersEndHandler(
        _ -> {
          int status = context.response().getStatusCode();
          if (status == 401 || status == 403) {
            unauthorized.increment();
          }
        });
    context.next();
  }

  private void admit(RoutingContext context) {
    var body = new Body(context.request());
    long timer = context.vertx().setTimer(limits.time().toMillis(), _ -> body.giveUp());
    body.read()
        .andThen(_ -> context.vertx().cancelTimer(timer))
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
      if (declared != null && Long.parseLong(declared) > limits.bytes()) {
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
      if (chunk.length() > limits.bytes() - bytes.length()) {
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

    void giveUp() {
      whole.tryFail(
          new Rejection(
              Reason.TOO_SLOW,
              "a %s must arrive within %d s".formatted(what, limits.time().toSeconds())));
    }

    private Rejection tooLarge() {
      return new Rejection(
          Reason.TOO_LARGE, "a %s may have at most %d MiB".formatted(what, limits.bytes() / MIB));
    }

    void release() {
      bytes = Buffer.buffer();
      budget.release(held);
    }
  }
}
