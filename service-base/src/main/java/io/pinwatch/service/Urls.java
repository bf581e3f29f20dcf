package io.pinwatch.service;

import io.pinwatch.run.Addresses;
import java.net.URI;
import java.util.Set;

/** Addresses that people give, and those that they are given. */
public final class Urls {
  private Urls() {}

  public static String toJob(String site, String id) {
    return under(site, Addresses.ofJob(id));
  }

  public static String toLogIn(String site, String token) {
    return under(site, "/login?token=" + Addresses.encoded(token));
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
}
