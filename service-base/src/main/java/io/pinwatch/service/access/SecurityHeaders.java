package io.pinwatch.service.access;

import io.quarkus.vertx.http.runtime.RouteConstants;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.MultiMap;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;

/** Gives every answer of a service the headers that confine a browser. */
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
}
