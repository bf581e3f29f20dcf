package io.pinwatch.service.oidc;

import io.netty.handler.codec.http.QueryStringEncoder;
import io.pinwatch.service.access.Login;
import io.quarkus.oidc.AuthorizationCodeTokens;
import io.quarkus.oidc.TokenStateManager;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.oidc.runtime.TenantConfigBean;
import io.quarkus.oidc.runtime.TenantConfigContext;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.net.URI;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Ends the session without asking the provider, and then sends the browser to the provider's
 * log-out. Quarkus's own log-out answers any site's GET, and needs a provider that offers one.
 */
@Singleton
class OidcLogout {
  static final String PATH = "/logout";

  /** The state with which the provider sends the browser back to the callback. */
  static final String STATE = "logged-out";

  private final Provider<TenantConfigBean> tenants;
  private final TokenStateManager sessions;
  private final boolean enabled;

  OidcLogout(
      Provider<TenantConfigBean> tenants,
      TokenStateManager sessions,
      @ConfigProperty(name = Login.HAS_PROVIDER, defaultValue = "false") boolean enabled) {
    this.tenants = tenants;
    this.sessions = sessions;
    this.enabled = enabled;
  }

  void route(@Observes Router router) {
    if (enabled) {
      router.post(PATH).handler(this::logOut);
    }
  }

  private void logOut(RoutingContext context) {
    TenantConfigContext tenant = tenants.get().getDefaultTenant();
    Uni.createFrom()
        .deferred(() -> tokensToEnd(context, tenant))
        // A damaged cookie is removed all the same.
        .onFailure()
        .recoverWithNull()
        .subscribe()
        .with(
            tokens -> {
              LoginCookies.logOut(context);
              if (tokens != null) {
                // No redirect: the pages' policy keeps a form from leading to another site, and
                // the person is told that they are logged out even if the provider hangs.
                context
                    .response()
                    .putHeader("Refresh", "0; url=" + providersLogOut(context, tenant, tokens));
              }
              context.next();
            });
  }

  /** Gives null if there is no session to end at the provider, or no way to end it. */
  private Uni<AuthorizationCodeTokens> tokensToEnd(
      RoutingContext context, TenantConfigContext tenant) {
    String cookie = OidcUtils.getSessionCookie(context, tenant.oidcConfig());
    if (cookie == null || !tenant.ready() || tenant.getOidcMetadata().getEndSessionUri() == null) {
      return Uni.createFrom().nullItem();
    }
    context.put(TenantConfigContext.class.getName(), tenant);
    return sessions.getTokens(context, tenant.oidcConfig(), cookie, null);
  }

  private static String providersLogOut(
      RoutingContext context, TenantConfigContext tenant, AuthorizationCodeTokens tokens) {
    var query = new QueryStringEncoder("");
    query.addParam("id_token_hint", tokens.getIdToken());
    query.addParam("client_id", tenant.oidcConfig().clientId().orElseThrow());
    query.addParam("post_logout_redirect_uri", callbackAddress(context, tenant));
    query.addParam("state", STATE);
    String endpoint = tenant.getOidcMetadata().getEndSessionUri();
    return endpoint + (endpoint.contains("?") ? "&" : "?") + query.toString().substring(1);
  }

  /** As Quarkus names it at a log-in, so that the provider already knows it. */
  private static String callbackAddress(RoutingContext context, TenantConfigContext tenant) {
    var settings = tenant.oidcConfig().authentication();
    String here = context.request().absoluteURI();
    if (settings.forceRedirectHttpsScheme().orElse(false)) {
      here = here.replaceFirst("^http:", "https:");
    }
    return URI.create(here).resolve(settings.redirectPath().orElseThrow()).toString();
  }
}
