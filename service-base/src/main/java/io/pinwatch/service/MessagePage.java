package io.pinwatch.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.impl.Utils;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/**
 * A page with a message and what to do next. It holds its own style, since every service shows it,
 * also to a browser that has not logged in.
 */
public final class MessagePage {
  private static final String STYLE =
      """
      :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif;
        background: light-dark(#f4f6f9, #0f141b); color: light-dark(#17202c, #e6ebf2); }
      body { max-width: 34em; margin: 12vh auto; padding: 0 16px; }
      header { font-weight: bold; margin-bottom: 12px; }
      main { padding: 4px 24px 12px; border: 1px solid light-dark(#d9dfe8, #323e4f);
        border-radius: 8px; background: light-dark(#ffffff, #181f29); }
      h1 { font-size: 20px; }
      a { color: light-dark(#1659b8, #7ab4ff); }
      form { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin: 1em 0; }
      input, button { font: inherit; padding: 4px 10px; }
      input { flex: 1; min-width: 8em; }
      """;
  private static final String POLICY =
      "default-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none';"
          + " style-src 'sha256-"
          + sha256(STYLE)
          + "'";

  private final String title;
  private final StringBuilder content = new StringBuilder();

  public MessagePage(String title) {
    this.title = title;
  }

  /** Whether a browser will show the answer, and not pass it to a script. */
  public static boolean isWantedBy(HttpServerRequest request) {
    return request.method().equals(HttpMethod.GET)
        && !request.headers().contains(HttpHeaders.AUTHORIZATION)
        && String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains("text/html");
  }

  public MessagePage text(String text) {
    return append("<p>%s</p>", text);
  }

  public MessagePage link(String text, String address) {
    return append("<p><a href=\"%s\">%s</a></p>", address, text);
  }

  /** Adds HTML, with each {@code %s} replaced by an escaped value. */
  public MessagePage append(String html, String... values) {
    var escaped = new Object[values.length];
    for (int at = 0; at < values.length; at++) {
      escaped[at] = Utils.escapeHTML(values[at]);
    }
    content.append(html.formatted(escaped)).append('\n');
    return this;
  }

  public void send(RoutingContext context, int status) {
    context
        .response()
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/html; charset=utf-8")
        .putHeader("Content-Security-Policy", POLICY)
        .end(html());
  }

  private String html() {
    return """
      <!doctype html>
      <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>%1$s · Pinwatch</title>
      <style>%2$s</style>
      <header>Pinwatch</header>
      <main>
      <h1>%1$s</h1>
      %3$s</main>
      """
        .formatted(Utils.escapeHTML(title), STYLE, content);
  }

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
