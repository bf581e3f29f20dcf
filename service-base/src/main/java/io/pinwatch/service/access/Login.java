package io.pinwatch.service.access;

import io.pinwatch.service.Answers;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/**
 * {@code /login} trades a token, or its session, for a browser's cookie, and {@code POST /logout}
 * takes that back. The token comes in a link, or in a form, which keeps it out of proxies' logs.
 */
@Singleton
class Login {
  private static final Duration LIFE = Duration.ofDays(30);
  private static final int LONGEST_FORM = 4096;
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="color-scheme" content="light dark">
      <title>Pinwatch</title>
      <h1>Pinwatch</h1>
      """;
  private static final String FORM =
      """
      <form method="post" action="/login">
        <label>Token <input type="password" name="token" size="40" required autofocus></label>
        <button>Log in</button>
      </form>""";

  private final Tokens tokens;

  Login(Tokens tokens) {
    this.tokens = tokens;
  }

  void route(@Observes Router router) {
    // Before any other handler of these paths.
    router.post("/login").order(-1).handler(Login::refuseOtherSites);
    router.post("/logout").order(-1).handler(Login::refuseOtherSites);
    router.get("/login").handler(this::logIn);
    router
        .post("/login")
        .handler(BodyHandler.create(false).setBodyLimit(LONGEST_FORM))
        .handler(this::logIn);
    router.post("/logout").order(SecurityHeaders.AFTER_OWN_ROUTES).handler(Login::logOut);
  }

  private static void refuseOtherSites(RoutingContext context) {
    if (CrossSite.cookiesCount(context.request())) {
      context.next();
    } else {
      Answers.refuse(context, 403, "Only Pinwatch's own pages may log a browser in or out.");
    }
  }

  private void logIn(RoutingContext context) {
    String given = context.request().getParam("token", "").strip();
    String session = tokens.rolesOfSession(given).isEmpty() ? Tokens.sessionOf(given) : given;
    if (tokens.rolesOfSession(session).isEmpty()) {
      show(context, 401, (given.isEmpty() ? "" : "<p>That token is wrong.</p>") + FORM);
      return;
    }
    setCookie(context, session, LIFE)
        .putHeader(HttpHeaders.LOCATION, "./")
        .setStatusCode(303)
        .end();
  }

  private static void logOut(RoutingContext context) {
    setCookie(context, "", Duration.ZERO);
    show(context, 200, "<p>You are logged out. <a href=\"/\">Log in again.</a></p>");
  }

  private static void show(RoutingContext context, int status, String html) {
    context
        .response()
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/html; charset=utf-8")
        .end(HEAD + html);
  }

  private static HttpServerResponse setCookie(RoutingContext context, String value, Duration life) {
    HttpServerRequest request = context.request();
    return context
        .response()
        .addCookie(
            Cookie.cookie(cookieName(request), value)
                .setPath("/")
                .setMaxAge(life.toSeconds())
                .setHttpOnly(true)
                .setSecure("https".equals(request.scheme()))
                // Not strict, so that the link in an alert opens its job.
                .setSameSite(CookieSameSite.LAX));
  }

  /** The request's session, unless another site made the browser send something. */
  static Optional<String> session(HttpServerRequest request) {
    return Optional.ofNullable(request.getCookie(cookieName(request)))
        .filter(_ -> CrossSite.cookiesCount(request))
        .map(Cookie::getValue);
  }

  /** Browsers share cookies between ports, and one machine may run several Pinwatches. */
  private static String cookieName(HttpServerRequest request) {
    int port = request.authority() == null ? -1 : request.authority().port();
    return port < 0 ? "pinwatch" : "pinwatch-" + port;
  }
}
