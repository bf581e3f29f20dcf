package io.pinwatch.collector.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.frame.Frames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;

/** Posts frames to the ingest service. HttpURLConnection needs 12 MiB less than HttpClient. */
public final class IngestClient {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int LONGEST_ANSWER = 300;
  private static final Set<Integer> NEVER_ACCEPTED = Set.of(400, 413, 415, 422);

  /** How a post went. */
  sealed interface Answer {}

  record Accepted() implements Answer {}

  /** The frame itself is at fault, so sending it again is of no use. */
  record Rejected(String reason) implements Answer {}

  /** The server wants no old frames for now. Live ones may go on. */
  record Deferred(Duration retryAfter) implements Answer {}

  record Unavailable(String reason, Duration retryAfter) implements Answer {}

  private final URL frames;
  private final Supplier<String> token;

  public IngestClient(URI server, String token) {
    this(server, () -> token);
  }

  /**
   * Prepares to post to a server, with whichever token is given at the time.
   *
   * @throws IllegalArgumentException if its address is no HTTP or HTTPS URL
   */
  public IngestClient(URI server, Supplier<String> token) {
    if (server.getHost() == null
        || !Set.of("http", "https").contains(String.valueOf(server.getScheme()))) {
      throw new IllegalArgumentException(
          "the server must be an http:// or https:// URL, not '" + server + "'");
    }
    try {
      this.frames =
          URI.create(server.toString().replaceFirst("/+$", "") + "/api/v1/frames").toURL();
    } catch (IOException e) {
      throw new IllegalArgumentException("'" + server + "' is no URL", e);
    }
    this.token = token;
  }

  Answer post(QueuedFrame queued, long ageMillis) {
    try {
      var connection = (HttpURLConnection) frames.openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setInstanceFollowRedirects(false);
      connection.setDoOutput(true);
      connection.setRequestProperty("Authorization", "Bearer " + token.get());
      connection.setRequestProperty("Content-Type", "application/octet-stream");
      connection.setRequestProperty(Frames.AGE_HEADER, Long.toString(ageMillis));
      try (OutputStream body = connection.getOutputStream()) {
        queued.frame().writeTo(body);
      }
      return answer(connection);
    } catch (IOException e) {
      return new Unavailable("cannot reach " + frames + ": " + TlsErrors.explain(e), Duration.ZERO);
    }
  }

  private Answer answer(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    if (status / 100 == 2) {
      connection.getInputStream().close();
      return new Accepted();
    }
    String text = "";
    try (InputStream body = connection.getErrorStream()) {
      text =
          body == null
              ? text
              : new String(body.readNBytes(LONGEST_ANSWER), UTF_8)
                  .replaceAll("\\p{Cc}", " ")
                  .strip();
    }
    String reason =
        frames
            + " answers "
            + status
            + (status == 401 || status == 403
                ? ": it does not accept the token"
                : text.isEmpty() ? "" : ": " + text);
    if (NEVER_ACCEPTED.contains(status)) {
      return new Rejected(reason);
    }
    var retryAfter =
        Duration.ofSeconds(Math.clamp(connection.getHeaderFieldInt("Retry-After", 0), 0, 300));
    return connection.getHeaderField(Frames.DEFERRED_HEADER) == null
        ? new Unavailable(reason, retryAfter)
        : new Deferred(retryAfter);
  }
}
