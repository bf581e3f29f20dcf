package io.pinwatch.service.access;

import io.pinwatch.service.Answers;
import io.quarkus.security.ForbiddenException;
import io.quarkus.vertx.http.runtime.RouteConstants;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;

/** What every answer of a service has: headers that confine a browser, and a refusal's reason. */
@Singleton
class SecurityHeaders {
  static final int AFTER_OWN_ROUTES = RouteConstants.ROUTE_ORDER_BEFORE_DEFAULT;
  private static final int BEFORE_AUTHENTICATION = 1000;
  // An answer that needs more, as a page does, sets its own.
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  void filter(@Observes Filters filters) {
    filters.register(
        context -> {
          context.addHeadersEndHandler(_ -> complete(context.response().headers()));
          context.next();
        },
        BEFORE_AUTHENTICATION);
  }

  private static void complete(MultiMap headers) {
    HEADERS.forEach(
        (name, value) -> {
          if (!headers.contains(name)) {
            headers.set(name, value);
          }
        });
  }

  void route(@Observes Router router) {
    router.route().order(-1).failureHandler(SecurityHeaders::explain);
    router.post("/api/v1/reports").order(AFTER_OWN_ROUTES).handler(SecurityHeaders::misdirected);
  }

  private static void explain(RoutingContext context) {
    if (context.failure() instanceof ForbiddenException) {
      Answers.refuse(
          context,
          403,
          "This token or log-in is not allowed here. Sending frames, uploading and reading each"
              + " have a token of their own, and only operators read /metrics.");
    } else {
      context.next();
    }
  }

  private static void misdirected(RoutingContext context) {
    Answers.refuse(
        context,
        404,
        "This address does not lead to the ingest service, which takes the uploads. Use the"
            + " ingress's address, or pinwatch send with that of the ingest service.");
  }
}
