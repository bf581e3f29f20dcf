package io.pinwatch.collector.local;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.sampling.Sampler;
import io.pinwatch.collector.sampling.Scope;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.LocalAnalysis;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Run;
import io.pinwatch.wire.Frame;
import java.util.List;
import java.util.function.UnaryOperator;

/** Samples one job, and analyses it on the spot. */
public final class LocalMonitor implements AutoCloseable {
  private final Sampler sampler;
  private final LocalAnalysis analysis;
  private final UnaryOperator<Frame> decorator;
  private Frame last = Frame.getDefaultInstance();

  /** The decorator may add to each frame before it is analysed. */
  public LocalMonitor(
      Host host,
      Scope scope,
      PerfSources trace,
      Thresholds limits,
      UnaryOperator<Frame> decorator) {
    this.sampler = new Sampler(host, scope, trace, "", host.name());
    this.analysis = new LocalAnalysis(limits);
    this.decorator = decorator;
  }

  public void sample() {
    last = decorator.apply(sampler.sample());
    analysis.accept(last, System.currentTimeMillis());
  }

  public boolean isAlive() {
    return sampler.hasProcesses();
  }

  /** Ends the job, which closes its findings. */
  public void end() {
    analysis.accept(
        last.toBuilder().clearJobs().setUptime(last.getUptime() + 1).build(),
        System.currentTimeMillis());
  }

  public Run toRun(String name) {
    Run run = analysis.toRun(name);
    return run != null
        ? run
        : Run.unmeasured(name, Configuration.UNKNOWN, List.of(), List.of())
            .withNote("The process could not be seen in /proc.");
  }

  @Override
  public void close() {
    sampler.close();
  }
}
