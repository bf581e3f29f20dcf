package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Collectors;

/** The addresses of the served pages. */
public final class Links {
  private Links() {}

  public static String job(String id) {
    return "/jobs/" + encoded(id);
  }

  public static String search(String text, int offset) {
    return "/?q=" + encoded(text) + "&offset=" + offset;
  }

  /** The query that selects these jobs. */
  public static String jobs(List<String> ids) {
    return ids.stream().map(id -> "job=" + encoded(id)).collect(Collectors.joining("&"));
  }

  /** The query that selects every run of the report that this job was uploaded in. */
  public static String report(String id) {
    return "report=" + encoded(id);
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
