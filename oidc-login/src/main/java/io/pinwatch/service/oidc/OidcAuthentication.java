package io.pinwatch.service.oidc;

import io.pinwatch.service.Answers;
import io.pinwatch.service.access.CrossSite;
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
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Alternative;
import jakarta.inject.Singleton;
import java.util.Optional;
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
      @ConfigProperty(name = OidcSettings.URL) Optional<String> url) {
    this.tokens = tokens;
    this.provider = provider;
    this.people = people;
    this.enabled = url.isPresent();
  }

  @Override
  public Uni<SecurityIdentity> authenticate(
      RoutingContext context, IdentityProviderManager identities) {
    HttpServerRequest request = context.request();
    Uni<SecurityIdentity> byToken = tokens.authenticate(context, identities);
    return enabled && (hasToken(request) || CrossSite.cookiesCount(request))
        ? byToken.onItem().ifNull().switchTo(() -> person(context, identities))
        : byToken;
  }

  private Uni<SecurityIdentity> person(RoutingContext context, IdentityProviderManager identities) {
    return provider
        .authenticate(context, identities)
        .onItem()
        .ifNotNull()
        .transform(this::withRights)
        .onFailure(OidcAuthentication::leavesAnonymous)
        .recoverWithNull()
        // Quarkus's mechanism has named itself as the one to challenge the sender.
        .invoke(() -> context.put(HttpAuthenticationMechanism.class.getName(), this));
  }

  private static boolean leavesAnonymous(Throwable failure) {
    return failure instanceof AuthenticationFailedException
        || failure instanceof AuthenticationCompletionException;
  }

  private SecurityIdentity withRights(SecurityIdentity verified) {
    String token = verified.getPrincipal(JsonWebToken.class).getRawToken();
    return Viewers.identityOf(
        people.viewer(OidcCommonUtils.decodeJwtContent(token), verified.getRoles()));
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
    if (context.normalizedPath().equals(OidcRoutes.CALLBACK)) {
      // Going back to the provider could go round for ever.
      Answers.refuse(context, 401, "The log-in failed or took too long. Open the page again.");
      return Uni.createFrom().item(true);
    }
    return opensPage(context.request())
        ? provider.sendChallenge(context)
        : tokens.sendChallenge(context);
  }

  private static boolean hasToken(HttpServerRequest request) {
    return request.headers().contains(HttpHeaders.AUTHORIZATION);
  }

  private static boolean opensPage(HttpServerRequest request) {
    return request.method().equals(HttpMethod.GET)
        && !hasToken(request)
        && String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains("text/html");
  }
}
