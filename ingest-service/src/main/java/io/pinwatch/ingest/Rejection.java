package io.pinwatch.ingest;

import io.pinwatch.frame.Frames;
import io.pinwatch.service.Answers;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Why a request was not taken, in words for its sender. */
final class Rejection extends RuntimeException {
  enum Reason {
    INVALID(400),
    TOO_SLOW(408),
    TOO_LARGE(413),
    BUSY(429),
    DEFERRED(429),
    UNAVAILABLE(503);

    private final int status;

    Reason(int status) {
      this.status = status;
    }
  }

  private static final String RETRY_SECONDS = "5";
  // OldFrameLimiter saves up one second's tokens, so a longer pause would waste the rest.
  private static final String DEFERRED_SECONDS = "1";

  private final Reason reason;

  Rejection(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  /** The rejection that a failure stands for, or null if it is a bug. */
  static @Nullable Rejection behind(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof Rejection rejection ? rejection : null;
  }

  Reason reason() {
    return reason;
  }

  void answer(RoutingContext context) {
    HttpServerResponse response = context.response();
    switch (reason) {
      case BUSY, UNAVAILABLE -> response.putHeader("Retry-After", RETRY_SECONDS);
      case DEFERRED ->
          response
              .putHeader("Retry-After", DEFERRED_SECONDS)
              .putHeader(Frames.DEFERRED_HEADER, "old");
      case TOO_SLOW -> {
        response.putHeader("Connection", "close");
        context.addBodyEndHandler(_ -> context.request().connection().close());
      }
      case INVALID, TOO_LARGE -> {}
    }
    Answers.refuse(context, reason.status, String.valueOf(getMessage()));
  }
}
