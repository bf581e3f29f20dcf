package io.pinwatch.service.access;

import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Set;

/** Tells who sent the request that this thread is answering. */
@Singleton
public class Viewers {
  static final String PERSON = "person";
  private static final Viewer NOBODY = new Viewer(false, "", Set.of());

  private final SecurityIdentity identity;

  Viewers(SecurityIdentity identity) {
    this.identity = identity;
  }

  /** The rights of someone who has logged in under their own name. */
  public static SecurityIdentity identityOf(Viewer person) {
    return QuarkusSecurityIdentity.builder()
        .setPrincipal(new QuarkusPrincipal(person.user()))
        .addRoles(Set.of(person.seesAll() ? Role.READ.id() : PERSON, Role.UPLOAD.id()))
        .addAttribute(PERSON, person)
        .build();
  }

  /** The name of the person who sent a request; empty if it came with a shared token. */
  public static String personOf(RoutingContext request) {
    return request.user() instanceof QuarkusHttpUser user
            && user.getSecurityIdentity().getAttribute(PERSON) instanceof Viewer person
        ? person.user()
        : "";
  }

  /** Call it in a REST method's own thread, before any work is handed to another. */
  public Viewer current() {
    return identity.hasRole(Role.READ.id())
        ? Viewer.OPERATOR
        : Objects.requireNonNullElse(identity.<Viewer>getAttribute(PERSON), NOBODY);
  }
}
