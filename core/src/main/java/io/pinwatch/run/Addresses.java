package io.pinwatch.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Names as parts of URLs. */
public final class Addresses {
  private Addresses() {}

  /** The path of a job's page. */
  public static String ofJob(String id) {
    return "/jobs/" + encoded(id);
  }

  /** Fit for both a path's segment and a query's value. */
  public static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%7E", "~");
  }
}
