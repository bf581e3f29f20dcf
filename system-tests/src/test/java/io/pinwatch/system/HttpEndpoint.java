package io.pinwatch.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import io.pinwatch.service.Urls;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A service's HTTP port, as the bearer of a token sees it. A null token sends none. */
public record HttpEndpoint(String url, String token) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static HttpEndpoint onFreePort(String token) {
    return new HttpEndpoint("http://127.0.0.1:" + Program.freePort(), token);
  }

  /** Waits long enough for a busy machine. */
  public static ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(90)).pollInterval(Duration.ofMillis(200));
  }

  /** Fails at once, with the program's output, if that ends first. */
  public static ConditionFactory eventuallyWhile(Program program) {
    return eventually()
        .failFast(() -> assertThat(program.process().isAlive()).as(program::output).isTrue());
  }

  public int port() {
    return URI.create(url).getPort();
  }

  public HttpEndpoint withToken(String other) {
    return new HttpEndpoint(url, other);
  }

  /** Headers are names and values in turn. */
  public HttpResponse<String> get(String path, String... headers) {
    return send(request(path, headers));
  }

  public HttpResponse<String> post(String path, byte[] body, String... headers) {
    return send(request(path, headers).POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  public JsonObject json(String path) {
    HttpResponse<String> answer = get(path);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return new JsonObject(answer.body());
  }

  /** Returns the ids of the report's jobs. */
  public List<String> upload(byte[] report) {
    HttpResponse<String> answer = post("/api/v1/reports", report);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return new JsonObject(answer.body())
        .getJsonArray("jobs").stream().map(String::valueOf).toList();
  }

  public Optional<Run> job(String id) {
    HttpResponse<String> answer = get(Urls.toJob("/api/v1", id));
    return answer.statusCode() == 200
        ? Optional.of(RunJson.read(id, answer.body().getBytes(StandardCharsets.UTF_8)).getFirst())
        : Optional.empty();
  }

  public Run awaitJob(String id, Predicate<Run> condition) {
    return eventually()
        .until(() -> job(id), run -> run.filter(condition).isPresent())
        .orElseThrow();
  }

  public Run awaitEnd(String id) {
    return awaitJob(id, run -> run.job().state() == Job.State.ENDED);
  }

  /** The lines of {@code /metrics} for a name that hold every one of the given texts. */
  public List<String> series(String name, String... labels) {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + "{") && Stream.of(labels).allMatch(line::contains))
        .toList();
  }

  /** Waits until a path answers 200, and fails with the program's output if that ends first. */
  public void awaitAnswer(String path, Program server) {
    eventuallyWhile(server)
        .ignoreException(UncheckedIOException.class)
        .until(() -> get(path).statusCode() == 200);
  }

  public void awaitReady(Program server) {
    awaitAnswer("/q/health/ready", server);
  }

  private HttpRequest.Builder request(String path, String... headers) {
    var request = HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofSeconds(60));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    return headers.length == 0 ? request : request.headers(headers);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
