package io.pinwatch.service.oidc;

import io.pinwatch.service.access.DerivedSettings;
import io.pinwatch.service.access.Login;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;

/** Turns the log-in on once a provider is named. */
public final class OidcSettings extends DerivedSettings {
  private static final String URL = "pinwatch.oidc-url";
  private static final String SECRET = "pinwatch.oidc-client-secret";
  private static final String CA = "pinwatch.oidc-ca-file";
  private static final int SHORTEST_SECRET = 16;

  @Override
  protected Map<String, String> derive(Given given) {
    if (given.optional(URL).isEmpty()) {
      return Map.of();
    }
    String client = given.required("pinwatch.oidc-client-id");
    if (given.required(SECRET).length() < SHORTEST_SECRET) {
      throw given.mistake(SECRET, "must have at least " + SHORTEST_SECRET + " characters");
    }
    var settings = new HashMap<String, String>();
    settings.put(Login.HAS_PROVIDER, "true");
    settings.put("quarkus.oidc.tenant-enabled", "true");
    settings.put("quarkus.oidc.auth-server-url", given.required(URL));
    settings.put("quarkus.oidc.client-id", client);
    // Left alone, Quarkus takes a bearer token that was made for any of the provider's clients.
    settings.put("quarkus.oidc.token.audience", client);
    settings.put("quarkus.oidc.credentials.secret", "${" + SECRET + "}");
    // The same on every replica, so that one finishes the log-in that another began.
    settings.put("quarkus.oidc.authentication.state-secret", "${" + SECRET + "}");
    // Quarkus would keep a space after a comma as a part of the scope.
    settings.put(
        "quarkus.oidc.authentication.scopes",
        String.join(
            ",",
            given.optional("pinwatch.oidc-scopes").orElse("profile").strip().split("[,\\s]+")));
    if (given.optional(CA).isPresent()) {
      settings.put("quarkus.tls.provider.trust-store.pem.certs", given.file(CA));
      settings.put("quarkus.oidc.tls.tls-configuration-name", "provider");
    }
    return settings;
  }
}
