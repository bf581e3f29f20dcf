package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.testing.Replay;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import java.util.List;
import java.util.function.Predicate;

/**
 * Samples a fake host once a simulated second, and checks each frame as the ingest service would.
 */
final class Sampling implements AutoCloseable {
  private final FakeHost host;
  private final Sampler sampler;
  private final Replay replay = new Replay();
  Frame frame;
  Run run;

  Sampling(FakeHost host, Scope scope) {
    this.host = host;
    this.sampler =
        new Sampler(host.host(), scope, PerfSources.none("this is a fixture"), "test", "n1");
  }

  /** The jobs in a host's first frame. */
  static List<JobSample> jobsOf(FakeHost host, Scope scope) {
    try (var sampling = new Sampling(host, scope)) {
      return sampling.next().getJobsList();
    }
  }

  static JobSample onlyJobOf(FakeHost host) {
    List<JobSample> jobs = jobsOf(host, new Scope.Everything());
    assertThat(jobs).hasSize(1);
    return jobs.getFirst();
  }

  Frame next() {
    host.seconds++;
    frame = sampler.sample();
    run = replay.send(List.of(frame));
    return frame;
  }

  /** Goes on until the launches, which are read on other threads, have had their effect. */
  Frame until(Predicate<Frame> done) {
    for (int frames = 0; !done.test(next()); frames++) {
      assertThat(frames).isLessThan(100);
    }
    return frame;
  }

  List<ThreadRun> threads() {
    return run.nodes().getFirst().processes().stream()
        .flatMap(process -> process.threads().stream())
        .toList();
  }

  @Override
  public void close() {
    sampler.close();
  }
}
