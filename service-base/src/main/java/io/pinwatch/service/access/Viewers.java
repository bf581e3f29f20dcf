package io.pinwatch.service.access;

import io.quarkus.security.identity.SecurityIdentity;
import jakarta.inject.Singleton;
import java.util.Set;

/** Tells who sent the request that this thread is answering. */
@Singleton
public class Viewers {
  private final SecurityIdentity identity;

  Viewers(SecurityIdentity identity) {
    this.identity = identity;
  }

  /** Call it in a REST method's own thread, before any work is handed to another. */
  public Viewer current() {
    return identity.hasRole(Role.READ.id()) ? Viewer.OPERATOR : new Viewer(false, "", Set.of());
  }
}
