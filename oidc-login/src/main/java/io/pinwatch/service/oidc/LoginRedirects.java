package io.pinwatch.service.oidc;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.quarkus.arc.Unremovable;
import io.quarkus.oidc.OidcRedirectFilter;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.List;

/** Adds to Quarkus's two redirects: to the provider, and from the callback to the wanted page. */
@Singleton
@Unremovable
class LoginRedirects implements OidcRedirectFilter {
  @Override
  public void filter(OidcRedirectContext redirect) {
    RoutingContext context = redirect.routingContext();
    if (OidcRoutes.isCallback(context)) {
      LoginCookies.loggedIn(context);
      return;
    }
    new QueryStringDecoder(redirect.redirectUri())
        .parameters()
        .getOrDefault("state", List.of())
        .forEach(state -> LoginCookies.keepReturnAddress(context, state));
    if (LoginCookies.isLoggedOut(context)) {
      // The provider may have missed the log-out, and would then ask for no password.
      redirect.additionalQueryParams().add("prompt", "login");
    }
  }
}
