package io.pinwatch.bench.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import io.pinwatch.testing.Needs;
import java.nio.file.Path;

/** {@code top -H} and process-exporter on the first process of a PID namespace, once a second. */
final class PeerMonitors implements AutoCloseable {
  static final String EXPORTER = "prometheus-process-exporter";

  private final HttpEndpoint site = HttpEndpoint.onFreePort(RunningUp.TOKEN);
  private final Program top;
  private final Program exporter;

  PeerMonitors(Path folder, long pid) {
    top = Commands.start(folder, "sh", "-c", "exec top -H -b -d 1 -p " + pid + " >/dev/null");
    exporter =
        Commands.start(
            folder,
            "nsenter",
            "--pid",
            "--mount",
            "--target=" + pid,
            Needs.program(EXPORTER).toString(),
            "-procnames=workloads",
            "-gather-smaps=false",
            "-web.listen-address=127.0.0.1:" + site.port());
    site.awaitAnswer("/metrics", exporter);
  }

  /** The exporter reads the threads only when it is asked. */
  void scrape(int threads) {
    assertThat(site.series("namedprocess_namegroup_num_threads"))
        .singleElement()
        .asString()
        .endsWith(" " + threads);
  }

  Meter top() {
    return Meter.of(top);
  }

  Meter exporter() {
    return new Meter(exporter.process().children().findFirst().orElseThrow());
  }

  @Override
  public void close() {
    top.close();
    exporter.close();
  }
}
