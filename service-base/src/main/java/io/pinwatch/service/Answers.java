package io.pinwatch.service;

import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;

/**
 * Refusals over HTTP are one line of plain text, which a client can show as it is. A browser gets a
 * page.
 */
public final class Answers {
  public static final String PLAIN_TEXT = "text/plain; charset=utf-8";

  private Answers() {}

  public static void refuse(RoutingContext context, int status, String reason) {
    if (MessagePage.isWantedBy(context.request())) {
      new MessagePage(status == 404 ? "No such page" : "This page cannot be shown")
          .text(reason)
          .link("See all jobs", "/")
          .send(context, status);
      return;
    }
    if (!context.request().isEnded()) {
      // A sender may not read the answer before its body has been taken.
      context.request().resume();
    }
    context
        .response()
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, PLAIN_TEXT)
        .end(reason + "\n");
  }
}
