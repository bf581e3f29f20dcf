package io.pinwatch.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.service.Links;
import io.vertx.core.json.JsonArray;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Gatherers;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps one Alertmanager up to date, from a thread of its own, so that it holds up no other. */
final class Alertmanager implements Runnable {
  private static final Logger LOG = Logger.getLogger(Alertmanager.class);
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int BATCH = 256;

  private final URI endpoint;
  private final String name;
  private final @Nullable String publicUrl;
  private final Board board;
  private final Outbox outbox = new Outbox();
  private final Counter sent;
  private final Counter failures;
  private boolean failing;

  Alertmanager(String url, @Nullable String publicUrl, Board board, MeterRegistry meters) {
    this.endpoint = URI.create(Links.under(url, "/api/v2/alerts"));
    // Without the password that the URL may hold.
    this.name = endpoint.getHost() + (endpoint.getPort() < 0 ? "" : ":" + endpoint.getPort());
    this.publicUrl = publicUrl;
    this.board = board;
    this.sent =
        Counter.builder("pinwatch.alert.sent")
            .description("Alerts and resolutions that Alertmanager took")
            .tag("alertmanager", name)
            .register(meters);
    this.failures =
        Counter.builder("pinwatch.alert.failures")
            .description("Requests to Alertmanager that failed")
            .tag("alertmanager", name)
            .register(meters);
  }

  @Override
  public void run() {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      while (true) {
        deliver(client);
        Thread.sleep(failing ? PAUSE_AFTER_FAILURE : PAUSE);
      }
    } catch (InterruptedException _) {
      // The service is stopping.
    }
  }

  private void deliver(HttpClient client) throws InterruptedException {
    long now = System.currentTimeMillis();
    try {
      for (List<Outbox.Notice> batch :
          outbox.due(board.jobs(now), now).stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
        post(client, batch, now);
        batch.forEach(notice -> outbox.delivered(notice, now));
        sent.increment(batch.size());
        failing = false;
      }
    } catch (IOException | RuntimeException e) {
      if (!failing) {
        LOG.warnf("Alertmanager at %s takes no alerts (%s); trying on", name, e);
      }
      failing = true;
      failures.increment();
    }
  }

  private void post(HttpClient client, List<Outbox.Notice> batch, long now)
      throws IOException, InterruptedException {
    var alerts = new JsonArray();
    for (Outbox.Notice notice : batch) {
      alerts.add(
          notice.alert().toJson(now, now + (notice.resolved() ? 0 : Outbox.LAPSE), publicUrl));
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(alerts.encode()));
    if (endpoint.getUserInfo() != null) {
      byte[] credentials = endpoint.getUserInfo().getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    int status = client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
    if (status / 100 != 2) {
      throw new IOException("it answers " + status);
    }
  }
}
