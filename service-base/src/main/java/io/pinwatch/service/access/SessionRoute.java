package io.pinwatch.service.access;

import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;

/** Tells a page or a command who is logged in. A shared token has no user. */
@Singleton
class SessionRoute {
  void route(@Observes Router router) {
    router.get("/api/v1/session").handler(SessionRoute::describe);
  }

  private static void describe(RoutingContext context) {
    SecurityIdentity identity =
        ((QuarkusHttpUser) Objects.requireNonNull(context.user())).getSecurityIdentity();
    var session = JsonObject.of("sees_all", identity.hasRole(Role.READ.id()));
    if (identity.getAttribute(Viewers.PERSON) instanceof Viewer person) {
      session.put("user", person.user());
    }
    context.json(session);
  }
}
