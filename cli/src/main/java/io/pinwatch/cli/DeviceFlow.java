package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pinwatch.report.Formats;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** OAuth's device flow (RFC 8628). The server passes each request on to its provider. */
final class DeviceFlow {
  private static final int USUAL_INTERVAL_SECONDS = 5;
  private static final int USUAL_LIFE_SECONDS = 60;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  /** What the person must open and enter. Times are in seconds. */
  record DeviceCode(
      String deviceCode,
      String userCode,
      String verificationUri,
      @Nullable String verificationUriComplete,
      long expiresIn,
      @Nullable Integer interval) {}

  /**
   * @param expiresAt when the access token does, in epoch milliseconds
   */
  record LoginTokens(String accessToken, @Nullable String refreshToken, long expiresAt) {}

  private record Grant(
      String accessToken, @Nullable String refreshToken, @Nullable Long expiresIn) {}

  private record Refusal(String error, @Nullable String errorDescription) {}

  private final ServerConnection server;

  DeviceFlow(ServerConnection server) {
    this.server = server;
  }

  /** Shows the person a code, and waits until they have confirmed it at the provider. */
  LoginTokens logIn(Consumer<DeviceCode> show) throws InterruptedException {
    // A provider may demand PKCE of every flow of a client.
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    String verifier = BASE64.encodeToString(random);
    DeviceCode code = start(verifier);
    show.accept(code);

    Instant end = Instant.now().plusSeconds(code.expiresIn());
    long interval =
        Math.max(1, Objects.requireNonNullElse(code.interval(), USUAL_INTERVAL_SECONDS));
    while (Instant.now().isBefore(end)) {
      Thread.sleep(Duration.ofSeconds(interval));
      HttpResponse<byte[]> answer =
          post("token", Map.of("device_code", code.deviceCode(), "code_verifier", verifier));
      if (answer.statusCode() == 200) {
        return tokensIn(answer, null);
      }
      Refusal refusal = refusalIn(answer);
      switch (refusal.error()) {
        case "authorization_pending" -> {}
        case "slow_down" -> interval += USUAL_INTERVAL_SECONDS;
        case "expired_token" -> end = Instant.MIN;
        case "access_denied" -> throw new UsageException("the log-in was denied at the provider");
        default -> throw errorOf(refusal, "");
      }
    }
    throw new UsageException("the code was not confirmed in time; run `pinwatch login` again");
  }

  private DeviceCode start(String verifier) throws InterruptedException {
    HttpResponse<byte[]> answer =
        post(
            "start",
            Map.of("code_challenge", challengeOf(verifier), "code_challenge_method", "S256"));
    if (Set.of(401, 404).contains(answer.statusCode())) {
      throw new UsageException(
          server.url()
              + " has no log-in provider; set PINWATCH_TOKEN to the server's token instead");
    }
    if (answer.statusCode() == 501) {
      throw new UsageException(
          "the log-in provider of "
              + server.url()
              + " offers no log-in from a terminal; ask your operator for a token");
    }
    if (answer.statusCode() != 200) {
      throw errorOf(
          refusalIn(answer),
          "; your operator may need to allow the device flow for Pinwatch's client");
    }
    return server.read(answer.body(), DeviceCode.class);
  }

  /** Empty if the provider has ended the log-in. */
  Optional<LoginTokens> refresh(String refreshToken) throws InterruptedException {
    HttpResponse<byte[]> answer = post("refresh", Map.of("refresh_token", refreshToken));
    if (answer.statusCode() == 200) {
      return Optional.of(tokensIn(answer, refreshToken));
    }
    Refusal refusal = refusalIn(answer);
    if (refusal.error().equals("invalid_grant")) {
      return Optional.empty();
    }
    throw errorOf(refusal, "");
  }

  void revoke(String refreshToken) throws InterruptedException {
    HttpResponse<byte[]> answer = post("revoke", Map.of("token", refreshToken));
    if (answer.statusCode() != 200) {
      throw errorOf(refusalIn(answer), "");
    }
  }

  private HttpResponse<byte[]> post(String call, Map<String, String> form)
      throws InterruptedException {
    return server.send(
        server
            .request("/login/device/" + call)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(ServerConnection.encoded(form)))
            .build());
  }

  /** A provider that sends no new refresh token keeps the old one valid. */
  private LoginTokens tokensIn(HttpResponse<byte[]> answer, @Nullable String oldRefreshToken) {
    Grant grant = server.read(answer.body(), Grant.class);
    long life = Objects.requireNonNullElse(grant.expiresIn(), (long) USUAL_LIFE_SECONDS);
    return new LoginTokens(
        grant.accessToken(),
        grant.refreshToken() == null ? oldRefreshToken : grant.refreshToken(),
        Instant.now().plusSeconds(life).toEpochMilli());
  }

  private Refusal refusalIn(HttpResponse<byte[]> answer) {
    if (answer.statusCode() != 400) {
      throw server.errorOf(answer);
    }
    return server.read(answer.body(), Refusal.class);
  }

  private static UsageException errorOf(Refusal refusal, String advice) {
    String reason = Objects.requireNonNullElse(refusal.errorDescription(), refusal.error());
    return new UsageException(
        Formats.visible("the log-in provider refused (" + reason + ")" + advice));
  }

  private static String challengeOf(String verifier) {
    try {
      return BASE64.encodeToString(
          MessageDigest.getInstance("SHA-256").digest(verifier.getBytes(US_ASCII)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
