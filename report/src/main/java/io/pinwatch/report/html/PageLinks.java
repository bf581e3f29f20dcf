package io.pinwatch.report.html;

import static io.pinwatch.run.Addresses.encoded;

import io.pinwatch.run.Addresses;
import io.pinwatch.run.Run;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The addresses of the served pages. */
public final class PageLinks {
  private PageLinks() {}

  public static String job(String id) {
    return Addresses.ofJob(id);
  }

  public static String search(String text, Map<String, String> filters, int offset) {
    var address = new StringBuilder("/?q=" + encoded(text));
    filters.forEach(
        (name, value) -> address.append('&').append(name).append('=').append(encoded(value)));
    return address + "&offset=" + offset;
  }

  /** A path with the parameters that are not empty, in the order of their names. */
  public static String of(String path, Map<String, String> parameters) {
    String query =
        new TreeMap<>(parameters)
            .entrySet().stream()
                .filter(each -> !each.getValue().isEmpty())
                .map(each -> each.getKey() + "=" + encoded(each.getValue()))
                .collect(Collectors.joining("&"));
    return query.isEmpty() ? path : path + "?" + query;
  }

  /** The query that selects these runs of a server, for good. */
  public static String jobs(List<Run> runs) {
    return runs.stream()
        .map(run -> "job=" + encoded(Objects.requireNonNull(run.job()).permanentId()))
        .collect(Collectors.joining("&"));
  }

  /** The query that selects every run of the report that this job was uploaded in. */
  public static String report(String id) {
    return "report=" + encoded(id);
  }

  /** The query with another baseline, or with the default one for an empty id. */
  public static String withBaseline(String query, String id) {
    return query.replaceFirst("&baseline=[^&]*", "")
        + (id.isEmpty() ? "" : "&baseline=" + encoded(id));
  }
}
