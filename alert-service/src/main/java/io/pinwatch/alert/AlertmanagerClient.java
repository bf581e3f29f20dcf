package io.pinwatch.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.service.FailureGuard;
import io.pinwatch.service.Urls;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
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
final class AlertmanagerClient implements Runnable {
  private static final Logger LOG = Logger.getLogger(AlertmanagerClient.class);
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** After a pause this long, another replica may have our jobs. Kafka needs time to tell us. */
  private static final Duration STANDSTILL = Duration.ofSeconds(5);

  private static final int BATCH = 256;

  private final URI endpoint;
  private final String name;
  private final @Nullable String publicUrl;
  private final ActiveJobs activeJobs;
  private final Outbox outbox;
  private final Counter sent;
  private final Counter failures;
  private boolean failing;
  private int takeovers;

  AlertmanagerClient(
      String url, @Nullable String publicUrl, ActiveJobs activeJobs, MeterRegistry meters) {
    this.endpoint = URI.create(Urls.under(url, "/api/v2/alerts"));
    // Without the password that the URL may hold.
    this.name = endpoint.getHost() + (endpoint.getPort() < 0 ? "" : ":" + endpoint.getPort());
    this.publicUrl = publicUrl;
    this.activeJobs = activeJobs;
    this.outbox = new Outbox(new FailureGuard("alerts", meters));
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
        long began = System.nanoTime();
        deliver(client);
        Thread.sleep(failing ? PAUSE_AFTER_FAILURE : PAUSE);
        if (System.nanoTime() - began > STANDSTILL.toNanos()) {
          Thread.sleep(STANDSTILL);
        }
      }
    } catch (InterruptedException _) {
      // The service is stopping.
    }
  }

  private void deliver(HttpClient client) throws InterruptedException {
    long now = System.currentTimeMillis();
    List<KnownJob> jobs = activeJobs.jobs(now);
    // First, so that an alert that is open already keeps its labels.
    try {
      adoptAfterTakeover(client, now);
    } catch (IOException | RuntimeException e) {
      noteFailure(e);
    }
    try {
      for (List<Outbox.Notice> batch :
          outbox.due(jobs, now).stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
        post(client, batch, now);
        batch.forEach(notice -> outbox.delivered(notice, now));
        sent.increment(batch.size());
        failing = false;
      }
    } catch (IOException | RuntimeException e) {
      noteFailure(e);
    }
  }

  private void noteFailure(Exception failure) {
    if (!failing) {
      LOG.warnf("Alertmanager at %s takes no alerts (%s); trying on", name, failure);
    }
    failing = true;
    failures.increment();
  }

  /** Alertmanager is the record of what other replicas, or this one before a restart, raised. */
  private void adoptAfterTakeover(HttpClient client, long now)
      throws IOException, InterruptedException {
    int current = activeJobs.takeovers();
    if (current != takeovers) {
      URI ours = URI.create(endpoint + "?filter=" + URLEncoder.encode(Alert.MATCHER, UTF_8));
      HttpResponse<String> held = send(client, HttpRequest.newBuilder(ours));
      // Behind a proxy that only lets alerts in, they expire instead.
      if (held.statusCode() / 100 != 4) {
        for (Object alert : new JsonArray(bodyOf(held))) {
          Alert.parse((JsonObject) alert).ifPresent(found -> outbox.adopt(found, now));
        }
      }
      takeovers = current;
      failing = false;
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
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(alerts.encode()));
    bodyOf(send(client, request));
  }

  private HttpResponse<String> send(HttpClient client, HttpRequest.Builder request)
      throws IOException, InterruptedException {
    if (endpoint.getUserInfo() != null) {
      byte[] credentials = endpoint.getUserInfo().getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    return client.send(request.timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String bodyOf(HttpResponse<String> answer) throws IOException {
    if (answer.statusCode() / 100 != 2) {
      throw new IOException("it answers " + answer.statusCode());
    }
    return answer.body();
  }
}
