package io.pinwatch.analysis.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.service.access.DerivedSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns on one of Quarkus's two data sources: PostgreSQL if it has a URL, else the embedded one.
 */
public final class DatabaseSettings extends DerivedSettings {
  static final String URL = "pinwatch.database-url";

  @Override
  protected Map<String, String> derive(Given given) {
    Optional<String> url = given.optional(URL);
    var settings = new HashMap<String, String>();
    // Both are always set, since Quarkus keeps the values from its build as defaults.
    settings.put("quarkus.datasource.shared.active", Boolean.toString(url.isPresent()));
    settings.put("quarkus.datasource.embedded.active", Boolean.toString(url.isEmpty()));
    if (url.isEmpty()) {
      return settings;
    }
    try {
      var address = new URI(url.get().replaceFirst("^jdbc:", ""));
      Matcher authority =
          Pattern.compile("(?:([^:@]*)(?::(.*))?@)?([^@]+)")
              .matcher(Objects.requireNonNullElse(address.getRawAuthority(), ""));
      if (!Set.of("postgres", "postgresql").contains(String.valueOf(address.getScheme()))
          || !authority.matches()) {
        throw badUrl(given);
      }
      String query = address.getRawQuery() == null ? "" : "?" + address.getRawQuery();
      put(
          settings,
          "jdbc.url",
          "jdbc:postgresql://" + authority.group(3) + address.getRawPath() + query);
      put(settings, "username", decoded(authority.group(1)));
      put(settings, "password", decoded(authority.group(2)));
    } catch (URISyntaxException _) {
      // Its message would show the password.
      throw badUrl(given);
    }
    return settings;
  }

  private static @Nullable String decoded(@Nullable String part) {
    return part == null ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
  }

  private static void put(Map<String, String> settings, String name, @Nullable String value) {
    if (value != null) {
      // The configuration would take "${" for the start of an expression.
      settings.put("quarkus.datasource.shared." + name, value.replace("${", "\\${"));
    }
  }

  private static RuntimeException badUrl(Given given) {
    return given.mistake(
        URL, "must be a URL such as postgresql://user:password@host:5432/database");
  }
}
