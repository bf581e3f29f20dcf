package io.pinwatch.service.oidc;

import io.pinwatch.service.MessagePage;
import io.pinwatch.service.access.CrossSite;
import io.pinwatch.service.access.Login;
import io.pinwatch.service.access.TokenAuthentication;
import io.pinwatch.service.access.Viewers;
import io.quarkus.oidc.common.runtime.OidcCommonUtils;
import io.quarkus.oidc.runtime.OidcAuthenticationMechanism;
import io.quarkus.security.AuthenticationCompletionException;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Alternative;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.jwt.JsonWebToken;

/**
 * Tries Pinwatch's own tokens, and then the provider's. It takes the place of both mechanisms,
 * since Quarkus's alone would turn a group named "read" into that role, take a cookie that another
 * site had sent, and answer scripts with the provider's log-in page.
 */
@Alternative
@Priority(1)
@Singleton
class OidcAuthentication implements HttpAuthenticationMechanism {
  private final TokenAuthentication tokens;
  private final OidcAuthenticationMechanism provider;
  private final People people;
  private final boolean enabled;

  OidcAuthentication(
      TokenAuthentication tokens,
      OidcAuthenticationMechanism provider,
      People people,
      @ConfigProperty(name = Login.HAS_PROVIDER, defaultValue = "false") boolean enabled) {
    this.tokens = tokens;
    this.provider = provider;
    this.people = people;
    this.enabled = enabled;
  }

  @Override
  public Uni<SecurityIdentity> authenticate(
      RoutingContext context, IdentityProviderManager identities) {
    Uni<SecurityIdentity> byToken = tokens.authenticate(context, identities);
    return enabled && !needsNoProvider(context)
        ? byToken.onItem().ifNull().switchTo(() -> person(context, identities))
        : byToken;
  }

  /** Logging out, and logging in with a token, must work while the provider hangs. */
  private static boolean needsNoProvider(RoutingContext context) {
    String path = context.normalizedPath();
    return path.equals(OidcLogout.PATH) || path.equals("/login");
  }

  private static boolean mayBePerson(RoutingContext context) {
    if (hasToken(context.request())) {
      return true;
    }
    if (!CrossSite.cookiesCount(context.request())) {
      return false;
    }
    // A renewal that another tab began before the log-out may have set the session again.
    return !(LoginCookies.isLoggedOut(context) && LoginCookies.removeSession(context));
  }

  private Uni<SecurityIdentity> person(RoutingContext context, IdentityProviderManager identities) {
    if (!mayBePerson(context)) {
      return Uni.createFrom().nullItem();
    }
    return OidcRoutes.inTime(provider.authenticate(context, identities))
        .onItem()
        .ifNotNull()
        .transform(verified -> withRights(verified, hasToken(context.request())))
        .onFailure(OidcAuthentication::leavesAnonymous)
        .recoverWithNull()
        // Quarkus's mechanism has named itself as the one to challenge the sender.
        .invoke(() -> context.put(HttpAuthenticationMechanism.class.getName(), this));
  }

  private static boolean leavesAnonymous(Throwable failure) {
    return failure instanceof AuthenticationFailedException
        || failure instanceof AuthenticationCompletionException;
  }

  private SecurityIdentity withRights(SecurityIdentity verified, boolean bearer) {
    JsonObject claims =
        OidcCommonUtils.decodeJwtContent(verified.getPrincipal(JsonWebToken.class).getRawToken());
    // The ID token is in the address of the provider's log-out, and so in the browser's history.
    if (bearer && (claims.containsKey("at_hash") || "ID".equals(claims.getValue("typ")))) {
      throw new AuthenticationFailedException("an ID token cannot be used as an access token");
    }
    return Viewers.identityOf(people.viewer(claims, verified.getRoles()));
  }

  @Override
  public Uni<ChallengeData> getChallenge(RoutingContext context) {
    return tokens.getChallenge(context);
  }

  @Override
  public Uni<Boolean> sendChallenge(RoutingContext context) {
    if (!enabled) {
      return tokens.sendChallenge(context);
    }
    if (OidcRoutes.isCallback(context)) {
      OidcRoutes.notLoggedIn(context);
      return Uni.createFrom().item(true);
    }
    return MessagePage.isWantedBy(context.request())
        ? OidcRoutes.inTime(provider.sendChallenge(context))
        : tokens.sendChallenge(context);
  }

  private static boolean hasToken(HttpServerRequest request) {
    return request.headers().contains(HttpHeaders.AUTHORIZATION);
  }
}
