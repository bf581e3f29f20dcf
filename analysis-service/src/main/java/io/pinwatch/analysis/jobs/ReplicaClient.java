package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.stages.PartitionResult;
import io.pinwatch.service.access.Tokens;
import io.quarkus.tls.TlsConfiguration;
import io.quarkus.tls.TlsConfigurationRegistry;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Puts a question to the other replicas, all at once and with one request for each. */
@Singleton
class ReplicaClient {
  private static final Logger LOG = Logger.getLogger(ReplicaClient.class);
  private static final Duration TO_CONNECT = Duration.ofSeconds(2);
  private static final Duration TO_ANSWER = Duration.ofSeconds(10);
  private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

  private final Tokens tokens;
  private final TlsConfigurationRegistry tls;
  private @Nullable HttpClient client;
  private long warnedAt;

  ReplicaClient(Tokens tokens, TlsConfigurationRegistry tls) {
    this.tokens = tokens;
    this.tls = tls;
  }

  /** Adds the shares of those that answer in time. */
  <T> void complete(Answer<T> answer, List<URI> peers) {
    List<Callable<List<PartitionResult<T>>>> calls =
        peers.stream()
            .<Callable<List<PartitionResult<T>>>>map(peer -> () -> ask(peer, answer.question()))
            .toList();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<List<PartitionResult<T>>>> replies =
          threads.invokeAll(calls, TO_ANSWER.toMillis(), TimeUnit.MILLISECONDS);
      for (int i = 0; i < replies.size(); i++) {
        Future<List<PartitionResult<T>>> reply = replies.get(i);
        switch (reply.state()) {
          case SUCCESS -> answer.add(reply.resultNow());
          case FAILED -> warn(peers.get(i), reply.exceptionNow().toString());
          case CANCELLED, RUNNING -> warn(peers.get(i), "it takes too long");
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private <T> List<PartitionResult<T>> ask(URI peer, Question<T> question) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(peer.resolve(ReplicaApi.PATH))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(QuestionCoding.write(question)));
    // While a token is being replaced, the peer may know only one of ours.
    for (String token : tokens.readTokens()) {
      HttpResponse<byte[]> reply =
          client()
              .send(
                  request.setHeader("Authorization", "Bearer " + token).build(),
                  HttpResponse.BodyHandlers.ofByteArray());
      if (reply.statusCode() == 200) {
        return QuestionCoding.readShares(reply.body(), question);
      }
      if (reply.statusCode() != 401) {
        throw new IOException("it answers " + reply.statusCode());
      }
    }
    throw new IOException("the replicas have no read token in common");
  }

  /** Made at the first need, so that a lone replica has none. */
  private synchronized HttpClient client() throws Exception {
    if (client == null) {
      var builder =
          HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TO_CONNECT);
      Optional<TlsConfiguration> trust = tls.getDefault();
      if (trust.isPresent()) {
        builder.sslContext(trust.get().createSSLContext());
      }
      client = builder.build();
    }
    return client;
  }

  private synchronized void warn(URI peer, String reason) {
    long now = System.currentTimeMillis();
    if (now - warnedAt >= BETWEEN_WARNINGS.toMillis()) {
      warnedAt = now;
      LOG.warnf("No answer from the replica at %s: %s", peer, reason);
    }
  }
}
