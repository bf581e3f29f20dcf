package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.delivery.TlsErrors;
import io.pinwatch.report.Formats;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.JsonReader;
import io.pinwatch.run.Addresses;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/** HTTP to one server, with errors in words for the user. It follows no redirect. */
final class ServerConnection {
  private static final int ATTEMPTS = 4;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final int LONGEST_REASON = 300;

  private final String url;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  ServerConnection(String url) {
    this.url = url.strip().replaceFirst("/+$", "");
    try {
      HttpRequest.newBuilder(URI.create(this.url));
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "--server or PINWATCH_SERVER takes a URL such as http://localhost:8080", e);
    }
  }

  /** With no slash at its end. */
  String url() {
    return url;
  }

  /** As a URL's query, or a form's body. */
  static String encoded(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + Addresses.encoded(entry.getValue()))
        .collect(Collectors.joining("&"));
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofMinutes(1));
  }

  /** Sends it again while the server is busy, so it must be safe to repeat. */
  HttpResponse<byte[]> send(HttpRequest request) throws InterruptedException {
    HttpResponse<byte[]> response = sendOnce(request);
    for (int attempt = 1; attempt < ATTEMPTS && isBusy(response.statusCode()); attempt++) {
      Thread.sleep(FIRST_PAUSE.multipliedBy(attempt));
      response = sendOnce(request);
    }
    return response;
  }

  private HttpResponse<byte[]> sendOnce(HttpRequest request) throws InterruptedException {
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      String reason = TlsErrors.explain(e);
      throw new ServerException(
          "no answer from " + url + (reason == null ? "" : " (" + reason + ")"), e);
    }
  }

  private static boolean isBusy(int status) {
    return status == 429 || status == 503;
  }

  /** The error to throw for an answer that is no success, with the server's own reason. */
  RuntimeException errorOf(HttpResponse<byte[]> response) {
    int status = response.statusCode();
    String body = new String(response.body(), UTF_8).strip();
    String reason =
        response
            .headers()
            .firstValue("Location")
            .map(target -> "and points to " + target)
            .orElse(body.substring(0, Math.min(LONGEST_REASON, body.length())));
    String message = url + " answered " + status + " " + reason;
    return status / 100 == 4 && !isBusy(status)
        ? new UsageException(Formats.visible(message))
        : new ServerException(message);
  }

  <T extends Record> T read(byte[] json, Class<T> type) {
    try {
      return JsonReader.read(url, json, type);
    } catch (ReportException e) {
      throw new ServerException(url + " does not answer as Pinwatch does", e);
    }
  }
}
