package io.pinwatch.cli;

import io.pinwatch.report.read.Upload;
import io.pinwatch.run.Addresses;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;

/** Posts reports to the ingest service. */
final class ReportClient {
  private record Answer(List<String> jobs) {}

  private final ServerClient client;

  ReportClient(ServerClient client) {
    this.client = client;
  }

  /** Returns the address of each job's page. */
  List<String> send(Upload upload) throws InterruptedException {
    ServerConnection server = client.server();
    // The same body gives the same jobs, so sending it again is safe.
    byte[] answer =
        client.send(
            server
                .request("/api/v1/reports?name=" + Addresses.encoded(upload.name()))
                .header("Content-Type", "application/octet-stream")
                .timeout(Duration.ofMinutes(5))
                .POST(HttpRequest.BodyPublishers.ofByteArray(upload.body())));
    List<String> jobs = server.read(answer, Answer.class).jobs();
    if (jobs.isEmpty()) {
      throw new ServerException(server.url() + " does not answer as Pinwatch does");
    }
    return jobs.stream().map(job -> server.url() + Addresses.ofJob(job)).toList();
  }
}
