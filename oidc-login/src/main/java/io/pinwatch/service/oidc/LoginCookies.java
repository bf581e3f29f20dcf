package io.pinwatch.service.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.run.Addresses;
import io.pinwatch.service.access.Cookies;
import io.pinwatch.service.access.ReturnAddress;
import io.quarkus.oidc.runtime.OidcUtils;
import io.vertx.core.http.Cookie;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a browser keeps between the requests of a log-in, and after a log-out. */
final class LoginCookies {
  private static final String LOGGED_OUT = "pinwatch-logged-out";
  private static final String RETURN = "pinwatch-return-";
  private static final Duration UNTIL_NEXT_LOGIN = Duration.ofDays(400);
  private static final Duration LONGEST_LOGIN = Duration.ofDays(3);

  private LoginCookies() {}

  /** Ends the session and the log-ins that have begun, and notes that the next must be fresh. */
  static void logOut(RoutingContext context) {
    removeSession(context);
    removeAll(context, OidcUtils.STATE_COOKIE_NAME);
    Cookies.set(context, "/", LOGGED_OUT, "yes", UNTIL_NEXT_LOGIN);
  }

  static boolean isLoggedOut(RoutingContext context) {
    return context.request().getCookie(LOGGED_OUT) != null;
  }

  static void loggedIn(RoutingContext context) {
    Cookies.remove(context, "/", LOGGED_OUT);
    takeReturnAddress(context);
  }

  /** Returns whether there was one. */
  static boolean removeSession(RoutingContext context) {
    return removeAll(context, OidcUtils.SESSION_COOKIE_NAME);
  }

  /**
   * Remembers the requested page for the log-in of this state. Quarkus does so too, but forgets it
   * when the log-in is slow or fails, or when another tab logs in first.
   */
  static void keepReturnAddress(RoutingContext context, String state) {
    String address = Addresses.encoded(ReturnAddress.of(context.request().uri()));
    Cookies.set(context, OidcRoutes.CALLBACK, RETURN + state, address, LONGEST_LOGIN);
  }

  /** The page at which the log-in of this callback began. It is given out once. */
  static Optional<String> takeReturnAddress(RoutingContext context) {
    Cookie cookie = context.request().getCookie(RETURN + stateOf(context));
    if (cookie == null) {
      return Optional.empty();
    }
    String address = URLDecoder.decode(cookie.getValue(), UTF_8);
    Cookies.remove(context, OidcRoutes.CALLBACK, cookie.getName());
    return Optional.of(ReturnAddress.of(address));
  }

  /** Whether Quarkus's cookie for the log-in of this callback has not expired. */
  static boolean isPending(RoutingContext context) {
    return context.request().getCookie(stateCookie(context)) != null;
  }

  static void removePending(RoutingContext context) {
    removeAll(context, stateCookie(context));
  }

  static String stateOf(RoutingContext callback) {
    return callback.request().getParam("state", "");
  }

  private static String stateCookie(RoutingContext context) {
    return OidcUtils.STATE_COOKIE_NAME + "_" + stateOf(context);
  }

  private static boolean removeAll(RoutingContext context, String prefix) {
    List<String> names =
        context.request().cookies().stream()
            .map(Cookie::getName)
            .filter(name -> name.startsWith(prefix))
            .toList();
    names.forEach(name -> Cookies.remove(context, "/", name));
    return !names.isEmpty();
  }
}
