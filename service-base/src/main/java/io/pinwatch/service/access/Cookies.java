package io.pinwatch.service.access;

import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;

/** Sets cookies that scripts cannot read. */
public final class Cookies {
  private Cookies() {}

  public static void set(
      RoutingContext context, String path, String name, String value, Duration life) {
    context
        .response()
        .addCookie(
            Cookie.cookie(name, value)
                .setPath(path)
                .setMaxAge(life.toSeconds())
                .setHttpOnly(true)
                .setSecure("https".equals(context.request().scheme()))
                // Not strict, so that the link in an alert opens its job.
                .setSameSite(CookieSameSite.LAX));
  }

  public static void remove(RoutingContext context, String path, String name) {
    set(context, path, name, "", Duration.ZERO);
  }
}
