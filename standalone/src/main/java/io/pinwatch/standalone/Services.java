package io.pinwatch.standalone;

import io.pinwatch.alert.FindingOpened;
import io.pinwatch.analysis.Streams;
import io.pinwatch.report.Formats;
import io.pinwatch.run.Finding;
import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.vertx.http.HttpServerStart;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Destroyed;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.ErrorManager;
import java.util.logging.Handler;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/** Tells the supervisor when the services are up and down, and prints what they find. */
@Singleton
class Services {
  private static final CompletableFuture<Streams> LISTENING = new CompletableFuture<>();
  private static final CountDownLatch STOPPED = new CountDownLatch(1);
  private static volatile @Nullable Runnable stopWatching;

  static void awaitReady() throws InterruptedException {
    Streams streams = LISTENING.join();
    while (!streams.isReady()) {
      if (streams.hasStopped()) {
        throw new StartupException("the analysis has stopped");
      }
      Thread.sleep(20);
    }
  }

  /** Runs an action before the log's handler prints why it cannot write. */
  static void onLogFailure(Runnable action) {
    var errors =
        new ErrorManager() {
          @Override
          public synchronized void error(String message, Exception failure, int code) {
            action.run();
            super.error(message, failure, code);
          }
        };
    for (Handler handler : InitialConfigurator.DELAYED_HANDLER.getHandlers()) {
      handler.setErrorManager(errors);
    }
  }

  /** The services count as ready from now on, and run the action while they still answer. */
  static void markWatching(Runnable beforeStop) {
    stopWatching = beforeStop;
  }

  /** They need the broker until then, to save their state. */
  static void awaitStopped(Duration patience) throws InterruptedException {
    if (LISTENING.isDone()) {
      var _ = STOPPED.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  void listening(@ObservesAsync HttpServerStart unused, Streams streams) {
    LISTENING.complete(streams);
  }

  void stopping(@Observes ShutdownDelayInitiatedEvent unused) {
    Optional.ofNullable(stopWatching).ifPresent(Runnable::run);
  }

  static void stopped(@Observes @Destroyed(ApplicationScoped.class) Object unused) {
    STOPPED.countDown();
  }

  @Produces
  @Readiness
  HealthCheck collector() {
    return () -> HealthCheckResponse.named("collector").status(stopWatching != null).build();
  }

  void announce(@Observes FindingOpened opened) {
    Finding finding = opened.finding();
    System.out.printf(
        "%n%s: %s (%s), %s%n  %s%n  Fix: %s%n",
        Formats.visible(opened.jobId()),
        finding.kind().id(),
        finding.cause().id(),
        finding.severity().id(),
        Formats.visible(finding.summary()),
        Formats.visible(finding.fix()));
  }
}
