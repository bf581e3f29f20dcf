package io.pinwatch.service.access;

import io.pinwatch.service.Answers;
import io.pinwatch.service.MessagePage;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Set;

/** Gives a request the roles of its bearer token, or of its browser's session. */
@Singleton
public class TokenAuthentication implements HttpAuthenticationMechanism {
  private static final String BEARER = "Bearer ";

  private final Tokens tokens;
  private final Login login;

  TokenAuthentication(Tokens tokens, Login login) {
    this.login = login;
    this.tokens = tokens;
  }

  @Override
  public Uni<SecurityIdentity> authenticate(
      RoutingContext context, IdentityProviderManager unused) {
    Set<Role> roles = rolesOf(context.request());
    if (roles.isEmpty()) {
      return Uni.createFrom().nullItem();
    }
    var identity = QuarkusSecurityIdentity.builder().setPrincipal(new QuarkusPrincipal("token"));
    roles.forEach(role -> identity.addRole(role.id()));
    return Uni.createFrom().item(identity.build());
  }

  private Set<Role> rolesOf(HttpServerRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      return tokens.rolesOfToken(header.substring(BEARER.length()).strip());
    }
    return Login.session(request).map(tokens::rolesOfSession).orElse(Set.of());
  }

  @Override
  public Uni<ChallengeData> getChallenge(RoutingContext context) {
    return Uni.createFrom().item(new ChallengeData(401, "WWW-Authenticate", "Bearer"));
  }

  @Override
  public Uni<Boolean> sendChallenge(RoutingContext context) {
    context.response().putHeader("WWW-Authenticate", "Bearer");
    if (MessagePage.isWantedBy(context.request())) {
      login.showForm(context, "Log in", ReturnAddress.of(context.request().uri()));
    } else {
      Answers.refuse(
          context,
          401,
          "The token is missing, wrong or expired. Send it as \"Authorization: Bearer TOKEN\".");
    }
    return Uni.createFrom().item(true);
  }
}
