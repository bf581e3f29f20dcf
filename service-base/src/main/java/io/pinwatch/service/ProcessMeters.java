package io.pinwatch.service;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.config.MeterFilter;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;

/** Replaces two of Micrometer's meters, whose names break Prometheus's conventions. */
@Singleton
class ProcessMeters {
  private static final Set<String> MISNAMED = Set.of("process.cpu.time", "system.cpu.count");

  @Produces
  @Singleton
  MeterFilter withoutMisnamed() {
    return MeterFilter.deny(meter -> MISNAMED.contains(meter.getName()));
  }

  @Produces
  @Singleton
  MeterBinder cpuSeconds() {
    return meters ->
        FunctionCounter.builder("process.cpu", ProcessHandle.current(), ProcessMeters::cpuSeconds)
            .baseUnit("seconds")
            .description("CPU time of the process")
            .register(meters);
  }

  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0;
  }
}
