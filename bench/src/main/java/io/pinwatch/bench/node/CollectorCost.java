package io.pinwatch.bench.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One collector beside its peers, all on one process whose threads grow in number. */
public final class CollectorCost {
  private static final Duration SETTLING = Duration.ofSeconds(4);

  private CollectorCost() {}

  public static void measure(Options options, Path folder) throws Exception {
    int warmUp = options.warmUp(180, 5);
    int seconds = options.seconds(32, 8);
    List<Integer> sizes = options.threads(128, 1024, 4096);
    ResultPrinter.heading(
        "Collector: shares of one core over %d s, after %d s of warm-up", seconds, warmUp);
    try (var pool = startPool(folder, options.withPeers())) {
      long pid =
          options.withPeers()
              ? HttpEndpoint.eventually()
                  .until(() -> pool.program().process().children().findAny(), Optional::isPresent)
                  .orElseThrow()
                  .pid()
              : pool.pid();
      pool.tell(sizes.getFirst());
      try (var agent = new CollectorProcess(folder, pid)) {
        Thread.sleep(Duration.ofSeconds(warmUp));
        try (PeerMonitors peers = options.withPeers() ? new PeerMonitors(folder, pid) : null) {
          for (int threads : sizes) {
            pool.tell(threads);
            Thread.sleep(SETTLING);
            compare(agent, peers, threads, seconds);
          }
        }
      }
    }
  }

  /** The exporter reads every process that it sees, so it gets a namespace with only this one. */
  private static WorkloadProcess startPool(Path folder, boolean apart) throws IOException {
    String program = WorkloadProcess.compile(folder);
    if (!apart) {
      return new WorkloadProcess(Commands.start(folder, program, "pool"));
    }
    Stream.of("top", "unshare", "nsenter", PeerMonitors.EXPORTER).forEach(Needs::program);
    Needs.that(
        Commands.start(folder, "unshare", "--pid", "--fork", "true").awaitExit() == 0,
        "root, to make a namespace; or --no-peers");
    return new WorkloadProcess(
        Commands.start(
            folder, "unshare", "--pid", "--mount-proc", "--kill-child", program, "pool"));
  }

  private static void compare(
      CollectorProcess agent, @Nullable PeerMonitors peers, int threads, int seconds)
      throws Exception {
    if (peers != null) {
      peers.scrape(threads);
    }
    int frames = agent.frames();
    Meter.Lap ours = agent.meter().lap();
    List<Meter.Lap> theirs =
        peers == null ? List.of() : List.of(peers.top().lap(), peers.exporter().lap());
    Instant start = Instant.now();
    for (int second = 1; second <= seconds; second++) {
      if (peers != null) {
        peers.scrape(threads);
      }
      Thread.sleep(Duration.between(Instant.now(), start.plusSeconds(second)));
    }
    double cost = ours.cores();
    ResultPrinter.figure(
        "%,d threads".formatted(threads),
        "%.3f%%, %.0f MiB resident",
        100 * cost,
        agent.meter().residentMib());
    for (int at = 0; at < theirs.size(); at++) {
      double peer = theirs.get(at).cores();
      ResultPrinter.figure(
          List.of("  top -H", "  process-exporter").get(at),
          "%.2f%%, which is %.1fx",
          100 * peer,
          peer / cost);
    }
    assertThat(agent.threadsInLastFrame()).isEqualTo(threads);
    assertThat(agent.frames() - frames).as("frames").isGreaterThanOrEqualTo(seconds - 1);
  }
}
