package io.pinwatch.alert;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.service.Links;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.config.Config;

/** Starts delivery to every configured Alertmanager. */
@Singleton
class Alertmanagers {
  private final List<Thread> deliveries = new ArrayList<>();

  void start(@Observes StartupEvent unused, Config config, Board board, MeterRegistry meters) {
    String publicUrl =
        config
            .getOptionalValue("pinwatch.public-url", String.class)
            .map(url -> Links.checked("PINWATCH_PUBLIC_URL", url))
            .orElse(null);
    if (publicUrl != null) {
      Gauge.builder("pinwatch.pages.info", () -> 1)
          .description("Where people reach the pages, for the dashboards' links")
          .tag("url", Links.under(publicUrl, ""))
          .register(meters);
    }
    for (String url :
        config.getOptionalValues("pinwatch.alertmanager", String.class).orElse(List.of())) {
      var alertmanager =
          new Alertmanager(
              Links.checked("PINWATCH_ALERTMANAGER", url.strip()), publicUrl, board, meters);
      deliveries.add(Thread.ofPlatform().daemon().name("alertmanager").start(alertmanager));
    }
  }

  void stop(@Observes ShutdownEvent unused) {
    deliveries.forEach(Thread::interrupt);
  }
}
