package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.delivery.TlsErrors;
import io.pinwatch.report.Formats;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.JsonReader;
import io.pinwatch.report.read.Upload;
import io.pinwatch.run.Addresses;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** Posts reports to the ingest service. */
final class ReportClient {
  private static final int ATTEMPTS = 4;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);

  private record Answer(List<String> jobs) {}

  private final String server;
  private final String token;

  ReportClient(String server, String token) {
    this.server = server.replaceFirst("/+$", "");
    try {
      HttpRequest.newBuilder(URI.create(this.server));
    } catch (IllegalArgumentException e) {
      throw new UsageException("--server takes a URL such as http://localhost:8080", e);
    }
    this.token = token;
  }

  /**
   * Returns the address of each job's page.
   *
   * @throws IOException if the server cannot be reached, or fails
   */
  List<String> send(Upload upload) throws IOException, InterruptedException {
    HttpResponse<byte[]> response = post(upload);
    // The same body gives the same jobs, so sending it again is safe.
    for (int attempt = 1; attempt < ATTEMPTS && isBusy(response.statusCode()); attempt++) {
      Thread.sleep(FIRST_PAUSE.multipliedBy(attempt));
      response = post(upload);
    }
    int status = response.statusCode();
    if (status / 100 == 2) {
      return pages(response.body());
    }
    if (status == 401 || status == 403) {
      throw new UsageException(server + " does not accept PINWATCH_TOKEN for uploads");
    }
    String body = new String(response.body(), UTF_8).strip();
    String answer =
        server + " answered " + status + " " + body.substring(0, Math.min(300, body.length()));
    if (status / 100 == 4 && !isBusy(status)) {
      throw new UsageException(Formats.visible(upload.name() + ": " + answer));
    }
    throw new IOException(answer);
  }

  private static boolean isBusy(int status) {
    return status == 429 || status == 503;
  }

  private HttpResponse<byte[]> post(Upload upload) throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(
                URI.create(server + "/api/v1/reports?name=" + Addresses.encoded(upload.name())))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/octet-stream")
            .timeout(Duration.ofMinutes(5))
            .POST(HttpRequest.BodyPublishers.ofByteArray(upload.body()))
            .build();
    try (var http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build()) {
      return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      String reason = TlsErrors.explain(e);
      throw new IOException(
          "no answer from " + server + (reason == null ? "" : " (" + reason + ")"), e);
    }
  }

  private List<String> pages(byte[] answer) throws IOException {
    var foreign = new IOException(server + " does not answer as Pinwatch does");
    try {
      List<String> jobs = JsonReader.read(server, answer, Answer.class).jobs();
      if (jobs.isEmpty()) {
        throw foreign;
      }
      return jobs.stream().map(job -> server + Addresses.ofJob(job)).toList();
    } catch (ReportException e) {
      throw foreign;
    }
  }
}
