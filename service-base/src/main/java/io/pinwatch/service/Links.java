package io.pinwatch.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.Set;

/** Addresses that people give, and those that they are given. */
public final class Links {
  private Links() {}

  public static String toJob(String site, String id) {
    return under(site, "/jobs/" + encode(id));
  }

  public static String toLogIn(String site, String token) {
    return under(site, "/login?token=" + encode(token));
  }

  public static String under(String site, String path) {
    return (site.endsWith("/") ? site.substring(0, site.length() - 1) : site) + path;
  }

  /** Throws IllegalArgumentException, naming the setting, unless it is an HTTP or HTTPS URL. */
  public static String checked(String setting, String url) {
    try {
      URI parsed = URI.create(url);
      if (parsed.getHost() != null
          && Set.of("http", "https").contains(String.valueOf(parsed.getScheme()))) {
        return url;
      }
    } catch (IllegalArgumentException _) {
      // The message below is the clearer one.
    }
    throw new IllegalArgumentException(setting + " must be a URL such as http://host:port");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
