package io.pinwatch.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The certificate authorities in {@code PINWATCH_CA_FILE}, which take the place of the JDK's. */
final class CertificateAuthorities {
  private CertificateAuthorities() {}

  /** Holds for every connection that this process makes afterwards. */
  static void trustThoseIn(Map<String, String> environment) {
    String file = environment.getOrDefault("PINWATCH_CA_FILE", "");
    if (file.isEmpty()) {
      return;
    }
    try (InputStream pem = Files.newInputStream(Path.of(file))) {
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(storeOf(pem));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      SSLContext.setDefault(context);
    } catch (IOException e) {
      throw new UsageException("cannot read PINWATCH_CA_FILE, " + file, e);
    } catch (GeneralSecurityException e) {
      throw new UsageException("PINWATCH_CA_FILE must hold certificates in PEM form: " + file, e);
    }
  }

  private static KeyStore storeOf(InputStream pem) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
      store.setCertificateEntry("ca" + store.size(), each);
    }
    if (store.size() == 0) {
      throw new CertificateException("no certificate");
    }
    return store;
  }
}
