package io.pinwatch.report.html;

import static io.pinwatch.run.Addresses.encoded;

import io.pinwatch.run.Addresses;
import java.util.List;
import java.util.stream.Collectors;

/** The addresses of the served pages. */
public final class PageLinks {
  private PageLinks() {}

  public static String job(String id) {
    return Addresses.ofJob(id);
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
}
