package io.pinwatch.alert;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.service.Urls;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.config.Config;

/** Starts delivery to every configured Alertmanager. */
@Singleton
class AlertDelivery {
  private final List<Thread> deliveries = new ArrayList<>();

  void start(
      @Observes StartupEvent unused, Config config, ActiveJobs activeJobs, MeterRegistry meters) {
    String publicUrl =
        config
            .getOptionalValue("pinwatch.public-url", String.class)
            .map(url -> Urls.checked("PINWATCH_PUBLIC_URL", url))
            .orElse(null);
    if (publicUrl != null) {
      Gauge.builder("pinwatch.pages.info", () -> 1)
          .description("Where people reach the pages, for the dashboards' links")
          .tag("url", Urls.under(publicUrl, ""))
          .register(meters);
    }
    for (String url :
        config.getOptionalValues("pinwatch.alertmanager", String.class).orElse(List.of())) {
      var alertmanager =
          new AlertmanagerClient(
              Urls.checked("PINWATCH_ALERTMANAGER", url.strip()), publicUrl, activeJobs, meters);
      deliveries.add(Thread.ofPlatform().daemon().name("alertmanager").start(alertmanager));
    }
  }

  void stop(@Observes ShutdownEvent unused) {
    deliveries.forEach(Thread::interrupt);
  }
}
