package io.pinwatch.service.access;

import java.util.HashMap;
import java.util.Map;

/** With a certificate, a service's one port speaks TLS and nothing else. */
public final class TlsSettings extends DerivedSettings {
  private static final String CERT = "pinwatch.tls-cert-file";
  private static final String KEY = "pinwatch.tls-key-file";
  private static final String CA = "pinwatch.ca-file";

  @Override
  protected Map<String, String> derive(Given given) {
    var settings = new HashMap<String, String>();
    if (given.optional(CERT).isPresent() || given.optional(KEY).isPresent()) {
      settings.put("quarkus.tls.served.key-store.pem.own.cert", given.file(CERT));
      settings.put("quarkus.tls.served.key-store.pem.own.key", given.file(KEY));
      settings.put(
          "quarkus.tls.served.reload-period", given.optional("pinwatch.tls-reload").orElse("1m"));
      settings.put("quarkus.http.tls-configuration-name", "served");
      settings.put("quarkus.http.insecure-requests", "disabled");
      settings.put("quarkus.http.ssl-port", given.optional("quarkus.http.port").orElse("8080"));
    }
    if (given.optional(CA).isPresent()) {
      settings.put("quarkus.tls.trust-store.pem.certs", given.file(CA));
    }
    return settings;
  }
}
