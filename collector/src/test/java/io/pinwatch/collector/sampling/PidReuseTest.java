package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.collector.linux.NodeCounters;
import io.pinwatch.collector.linux.ProcReader;
import io.pinwatch.wire.JobIdentity;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The trace tells of a new process while the last one with its pid is still in the frame. */
class PidReuseTest {
  private static final long SECOND = 1_000_000_000;

  @TempDir Path root;
  private final LocalJob job = new LocalJob(JobIdentity.getDefaultInstance(), 0, 0);
  private FakeHost host;
  private Processes processes;
  private long frame;

  @BeforeEach
  void startShell() {
    host = new FakeHost(root);
    host.process(100, 1, "sh", 0, "/");
    var reader = new ProcReader();
    processes =
        new Processes(
            host.host(), reader, new Scope.Tree(100), new NodeCounters(host.host(), reader));
  }

  private long cpuAfterFrame(Runnable trace) {
    processes.beginFrame(++frame);
    processes.discover();
    for (WatchedProcess process : processes.all()) {
      process.job = job;
      processes.read(process, 0);
    }
    trace.run();
    processes.all().forEach(process -> job.add(process, frame));
    long cpu = job.countCpu(processes, frame);
    job.members.clear();
    processes.endFrame();
    return cpu;
  }

  @Test
  void theChildOfTheEndedProcessCountsOnce() {
    host.process(200, 100, "sh", 0, "/");
    host.process(201, 200, "solver", 0, "/");
    host.totals(201, 200, "solver", 1, 3, 0);
    cpuAfterFrame(() -> {});
    host.remove("proc/200");
    host.remove("proc/201");
    host.totals(100, 1, "sh", 1, 0, 3);

    assertThat(cpuAfterFrame(() -> processes.forked(200, 200, 100, 100, 101 * SECOND)))
        .isEqualTo(3000);
  }

  @Test
  void aProcessThatWasNeverReadDoesNotTakeItsSuccessorsTime() {
    cpuAfterFrame(
        () -> {
          processes.forked(200, 200, 100, 100, 100 * SECOND + SECOND / 2);
          processes.forked(200, 200, 100, 100, 101 * SECOND);
        });
    host.startsAt = 101;
    host.totals(200, 100, "solver", 1, 2, 0);

    assertThat(cpuAfterFrame(() -> {})).isEqualTo(2000);
  }

  @Test
  void anIgnoredPidIsLookedAtAgain() {
    host.process(200, 7, "stranger", 0, "/");
    cpuAfterFrame(() -> {});
    host.startsAt = 101;
    host.totals(200, 100, "solver", 1, 2, 0);
    for (int i = 0; i < 64; i++) {
      cpuAfterFrame(() -> {});
    }

    assertThat(cpuAfterFrame(() -> {})).isEqualTo(2000);
  }
}
