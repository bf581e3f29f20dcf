package io.pinwatch.analysis.pages;

import io.pinwatch.report.html.NoticePage;
import io.pinwatch.report.html.Policy;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;

/** Answers for a browser, with the headers that keep them to this site and out of caches. */
final class Html {
  private Html() {}

  static Response page(byte[] html) {
    return page(200, html);
  }

  static WebApplicationException refusal(int status, String title, String text) {
    return new WebApplicationException(page(status, new NoticePage(title, text).bytes()));
  }

  static Response.ResponseBuilder guarded(Response.ResponseBuilder response) {
    return response
        .header("Content-Security-Policy", Policy.SERVED)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header(HttpHeaders.CACHE_CONTROL, "no-store");
  }

  private static Response page(int status, byte[] html) {
    return guarded(Response.status(status).type("text/html; charset=utf-8").entity(html)).build();
  }
}
