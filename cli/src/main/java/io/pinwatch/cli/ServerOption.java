package io.pinwatch.cli;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that call a server. */
final class ServerOption {
  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Such as http://localhost:8080. The default is PINWATCH_SERVER.")
  private @Nullable String url;

  ServerConnection connection() {
    String given =
        Objects.requireNonNullElse(url, System.getenv().getOrDefault("PINWATCH_SERVER", ""));
    if (given.isBlank()) {
      throw new UsageException(
          "give the server's address with --server URL, or in PINWATCH_SERVER");
    }
    CertificateAuthorities.trustThoseIn(System.getenv());
    return new ServerConnection(given);
  }

  ServerClient client() {
    return ServerClient.of(connection(), System.getenv());
  }
}
