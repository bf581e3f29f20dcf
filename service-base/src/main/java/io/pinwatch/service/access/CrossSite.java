package io.pinwatch.service.access;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;

/** Tells a person's own requests from those that another site made their browser send. */
public final class CrossSite {
  private CrossSite() {}

  /** Reading changes nothing, and a link in an alert must open its job. */
  public static boolean cookiesCount(HttpServerRequest request) {
    return request.method().equals(HttpMethod.GET)
        || request.method().equals(HttpMethod.HEAD)
        || isFromOwnPage(request);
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
}
