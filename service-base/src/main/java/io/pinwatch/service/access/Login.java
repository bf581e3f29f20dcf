package io.pinwatch.service.access;

import io.pinwatch.service.Answers;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/** {@code GET /login?token=TOKEN} trades a token, or its session, for a browser's cookie. */
@Singleton
class Login {
  private static final Duration LIFE = Duration.ofDays(30);

  private final Tokens tokens;

  Login(Tokens tokens) {
    this.tokens = tokens;
  }

  void route(@Observes Router router) {
    router.get("/login").handler(this::logIn);
  }

  private void logIn(RoutingContext context) {
    HttpServerRequest request = context.request();
    String given = request.getParam("token", "");
    String session = tokens.rolesOfSession(given).isEmpty() ? Tokens.sessionOf(given) : given;
    if (tokens.rolesOfSession(session).isEmpty()) {
      Answers.refuse(context, 401, "The token in this link is missing or wrong.");
      return;
    }
    context
        .response()
        .addCookie(
            Cookie.cookie(cookieName(request), session)
                .setPath("/")
                .setMaxAge(LIFE.toSeconds())
                .setHttpOnly(true)
                .setSecure("https".equals(request.scheme()))
                // Not strict, so that the link in an alert opens its job.
                .setSameSite(CookieSameSite.LAX))
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
        .putHeader(HttpHeaders.LOCATION, "./")
        .setStatusCode(303)
        .end();
  }

  /** The request's session, unless another site made the browser send something. */
  static Optional<String> session(HttpServerRequest request) {
    boolean reads =
        request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    return Optional.ofNullable(request.getCookie(cookieName(request)))
        .filter(_ -> reads || isFromOwnPage(request))
        .map(Cookie::getValue);
  }

  private static boolean isFromOwnPage(HttpServerRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return site.equals("same-origin");
    }
    // Over plain HTTP to another machine, browsers send only the origin.
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    return origin != null && origin.endsWith("://" + request.getHeader(HttpHeaders.HOST));
  }

  /** Browsers share cookies between ports, and one machine may run several Pinwatches. */
  private static String cookieName(HttpServerRequest request) {
    int port = request.authority() == null ? -1 : request.authority().port();
    return port < 0 ? "pinwatch" : "pinwatch-" + port;
  }
}
