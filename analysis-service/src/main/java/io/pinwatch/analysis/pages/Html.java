package io.pinwatch.analysis.pages;

import io.pinwatch.report.html.NoticePage;
import io.pinwatch.report.html.Policy;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.function.Supplier;

/** Answers for a browser, with the policy that lets their own script and style run. */
final class Html {
  private Html() {}

  static Response page(byte[] html) {
    return page(200, html);
  }

  static WebApplicationException refusal(int status, String title, String text) {
    return new WebApplicationException(page(status, new NoticePage(title, text).bytes()));
  }

  /** Reads a request's parameters, and refuses wrong ones with a page. */
  static <T> T fromAddress(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw refusal(400, "Bad address", "In the address, " + e.getMessage() + ".");
    }
  }

  private static Response page(int status, byte[] html) {
    return Response.status(status)
        .type("text/html; charset=utf-8")
        .header("Content-Security-Policy", Policy.SERVED)
        .entity(html)
        .build();
  }
}
