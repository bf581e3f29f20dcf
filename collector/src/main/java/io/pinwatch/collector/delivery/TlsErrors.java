package io.pinwatch.collector.delivery;

import java.io.IOException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Puts the JDK's failures of TLS into words that say what to mend. */
public final class TlsErrors {
  private TlsErrors() {}

  /** Any other failure keeps its message. */
  public static @Nullable String explain(IOException failure) {
    if (has(failure, CertificateExpiredException.class)
        || has(failure, CertificateNotYetValidException.class)) {
      return "its certificate is out of date, or this machine's clock is wrong";
    }
    if (has(failure, CertPathBuilderException.class)
        || has(failure, CertPathValidatorException.class)) {
      return "its certificate is not trusted: set PINWATCH_CA_FILE to the PEM file of its CA";
    }
    if (has(failure, CertificateException.class)) {
      return "its certificate does not fit: " + failure.getMessage();
    }
    return has(failure, SSLException.class)
        ? "TLS failed: " + failure.getMessage()
        : failure.getMessage();
  }

  private static boolean has(Throwable failure, Class<? extends Throwable> cause) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(cause::isInstance);
  }
}
