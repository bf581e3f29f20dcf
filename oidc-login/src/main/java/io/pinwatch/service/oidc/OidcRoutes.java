package io.pinwatch.service.oidc;

import io.pinwatch.service.Answers;
import io.pinwatch.service.MessagePage;
import io.pinwatch.service.access.Login;
import io.pinwatch.service.access.ReturnAddress;
import io.quarkus.oidc.OIDCException;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/** Answers a browser whose log-in Quarkus did not finish. */
@Singleton
class OidcRoutes {
  static final String CALLBACK = "/login/callback";
  static final Duration PROVIDER_TIMEOUT = Duration.ofSeconds(10);

  void route(@Observes Router router) {
    router.get(CALLBACK).handler(OidcRoutes::alreadyLoggedIn);
    router.route().order(-1).failureHandler(OidcRoutes::providerAway);
  }

  static boolean isCallback(RoutingContext context) {
    return context.normalizedPath().equals(CALLBACK);
  }

  /** Fails as if the provider could not be reached when it takes too long. */
  static <T> Uni<T> inTime(Uni<T> answer) {
    return answer
        .ifNoItem()
        .after(PROVIDER_TIMEOUT)
        .failWith(() -> new OIDCException("the provider does not answer"));
  }

  /** Another tab has logged in first. */
  private static void alreadyLoggedIn(RoutingContext context) {
    LoginCookies.removePending(context);
    context.redirect(LoginCookies.takeReturnAddress(context).orElse("/"));
  }

  /** Answers a callback that has logged nobody in. */
  static void notLoggedIn(RoutingContext context) {
    if (LoginCookies.stateOf(context).equals(OidcLogout.STATE)) {
      Login.showLoggedOut(context);
      return;
    }
    Optional<String> wanted = LoginCookies.takeReturnAddress(context);
    String error = context.request().getParam("error", "");
    if (wanted.isPresent() && error.isEmpty() && !LoginCookies.isPending(context)) {
      // It only took too long, so a second log-in will pass. After any other failure, going back
      // to the provider unasked could go round for ever.
      context.redirect(wanted.get());
      return;
    }
    String address = wanted.orElse("/");
    new MessagePage("The log-in failed")
        .text(
            error.equals("access_denied")
                ? "The log-in provider did not allow it."
                : "It may have taken too long, or this browser may refuse cookies. If it fails again, tell your operator.")
        .link("Try again", address)
        .link("Log in with a token", ReturnAddress.throughTokenForm(address))
        .send(context, 401);
  }

  private static void providerAway(RoutingContext context) {
    if (!(context.failure() instanceof OIDCException)) {
      context.next();
      return;
    }
    context.response().putHeader(HttpHeaders.RETRY_AFTER, "5");
    String reason = "The log-in provider cannot be reached. Tokens still work.";
    if (MessagePage.isWantedBy(context.request())) {
      String address =
          LoginCookies.takeReturnAddress(context).orElse(ReturnAddress.of(context.request().uri()));
      new MessagePage("You cannot log in now")
          .text(reason)
          .link("Try again", address)
          .link("Log in with a token", ReturnAddress.throughTokenForm(address))
          .send(context, 503);
    } else {
      Answers.refuse(context, 503, reason);
    }
  }
}
