package io.pinwatch.service.oidc;

import io.pinwatch.service.Answers;
import io.quarkus.oidc.OIDCException;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.oidc.runtime.TenantConfigContext;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/** The ends of a log-in that Quarkus leaves open. */
@Singleton
class OidcRoutes {
  static final String CALLBACK = "/login/callback";

  void route(@Observes Router router) {
    // Reached only when another tab has logged in first.
    router.get(CALLBACK).handler(context -> context.redirect("/"));
    router.post("/logout").handler(OidcRoutes::logOut);
    router.route().order(-1).failureHandler(OidcRoutes::explain);
  }

  /** Quarkus's own log-out answers any site's GET, and needs a provider that offers one. */
  private static void logOut(RoutingContext context) {
    for (Cookie cookie : List.copyOf(context.request().cookies())) {
      if (cookie.getName().startsWith(OidcUtils.SESSION_COOKIE_NAME)) {
        context.response().addCookie(Cookie.cookie(cookie.getName(), "").setPath("/").setMaxAge(0));
      }
    }
    TenantConfigContext session = context.get(TenantConfigContext.class.getName());
    String onward = session == null ? null : session.getOidcMetadata().getEndSessionUri();
    if (onward != null) {
      // No redirect: the pages' policy keeps a form from leading to another site.
      context.response().putHeader("Refresh", "0; url=" + onward);
    }
    context.next();
  }

  private static void explain(RoutingContext context) {
    if (context.failure() instanceof OIDCException) {
      context.response().putHeader(HttpHeaders.RETRY_AFTER, "5");
      Answers.refuse(context, 503, "The log-in provider cannot be reached. Tokens still work.");
    } else {
      context.next();
    }
  }
}
