package io.pinwatch.service.access;

import io.pinwatch.service.Answers;
import io.pinwatch.service.MessagePage;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * {@code /login} trades a token, or its session, for a browser's cookie, and {@code POST /logout}
 * takes that back. The token comes in a link, or in a form, which keeps it out of proxies' logs.
 */
@Singleton
public class Login {
  /** The setting that is true where people can also log in through a provider. */
  public static final String HAS_PROVIDER = "pinwatch.has-login-provider";

  private static final Duration LIFE = Duration.ofDays(30);
  private static final int LONGEST_FORM = 16_384;
  private static final String FORM =
      """
      <form method="post" action="/login">
        <input type="hidden" name="next" value="%s">
        <label for="token">Token</label>
        <input type="password" id="token" name="token" required autofocus>
        <button>Log in</button>
      </form>""";

  private final Tokens tokens;
  private final boolean hasProvider;

  Login(
      Tokens tokens,
      @ConfigProperty(name = HAS_PROVIDER, defaultValue = "false") boolean hasProvider) {
    this.tokens = tokens;
    this.hasProvider = hasProvider;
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
    router.get("/logout").handler(Login::offerLogOut);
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
    String next = ReturnAddress.of(context.request().getParam("next"));
    String session = tokens.rolesOfSession(given).isEmpty() ? Tokens.sessionOf(given) : given;
    if (tokens.rolesOfSession(session).isEmpty()) {
      showForm(context, given.isEmpty() ? "Log in" : "That token is wrong", next);
      return;
    }
    Cookies.set(context, "/", cookieName(context.request()), session, LIFE);
    context.response().putHeader(HttpHeaders.LOCATION, next).setStatusCode(303).end();
  }

  void showForm(RoutingContext context, String title, String next) {
    var page = new MessagePage(title);
    if (hasProvider) {
      page.link("Log in with your account", next).text("Or enter a token of this Pinwatch.");
    } else {
      page.text(
          "Enter the token that your operator gave you, or open the link that pinwatch up printed.");
    }
    page.append(FORM, next).send(context, 401);
  }

  /** Any site can make a browser open an address, so opening this one logs nobody out. */
  private static void offerLogOut(RoutingContext context) {
    new MessagePage("Log out")
        .append("<form method=\"post\" action=\"/logout\"><button>Log out</button></form>")
        .link("See all jobs", "/")
        .send(context, 200);
  }

  private static void logOut(RoutingContext context) {
    Cookies.remove(context, "/", cookieName(context.request()));
    showLoggedOut(context);
  }

  public static void showLoggedOut(RoutingContext context) {
    new MessagePage("You are logged out").link("Log in again", "/").send(context, 200);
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
