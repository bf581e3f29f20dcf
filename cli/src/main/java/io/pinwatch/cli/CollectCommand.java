package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.Collector;
import io.pinwatch.collector.CollectorSettings;
import io.pinwatch.collector.delivery.Spool;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.local.Signals;
import io.pinwatch.collector.regions.ProbeFolder;
import io.pinwatch.collector.regions.RegionTables;
import io.pinwatch.collector.sampling.Scope;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "collect",
    description = {
      "Watches the jobs on this node, and sends the data to a server.",
      "The token comes from the file that PINWATCH_TOKEN_FILE names, or else from PINWATCH_TOKEN."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch collect --server https://pinwatch.example.org --cluster alpha",
      "  pinwatch collect --server http://localhost:8080 --pid 12345"
    })
final class CollectCommand implements Callable<Integer> {
  @Option(
      names = "--server",
      required = true,
      paramLabel = "URL",
      description = "The address of the ingest service, such as http://localhost:8080.")
  private String server = "";

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      defaultValue = "${env:PINWATCH_CLUSTER:-default}",
      description = "The cluster's name (default: PINWATCH_CLUSTER, else default).")
  private String cluster = "";

  @Option(
      names = "--node",
      paramLabel = "NAME",
      description = "The node's name (default: its host name).")
  private @Nullable String node;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "Watches only this process and its descendants, and ends when they do.")
  private @Nullable Integer pid;

  @Option(
      names = "--spool",
      paramLabel = "DIR",
      description =
          "Keeps data here while the server cannot be reached (default: in pinwatch/spool under XDG_STATE_HOME).")
  private @Nullable Path spool;

  @Option(
      names = "--spool-size",
      paramLabel = "MIB",
      defaultValue = "${env:PINWATCH_SPOOL_SIZE:-" + Spool.DEFAULT_MIB + "}",
      description =
          "The size limit of the spool (default: PINWATCH_SPOOL_SIZE, else "
              + Spool.DEFAULT_MIB
              + ").")
  private int spoolMib;

  @Option(
      names = "--probe-dir",
      paramLabel = "DIR",
      defaultValue = "${env:PINWATCH_PROBE_DIR}",
      description =
          "Puts the OpenMP probe here for jobs to load (default: PINWATCH_PROBE_DIR, else none).")
  private @Nullable Path probeDir;

  @Override
  public Integer call() {
    if (node != null && node.isBlank()) {
      throw new UsageException("--node needs a name");
    }
    CertificateAuthorities.trustThoseIn(System.getenv());
    if (spoolMib < 1) {
      throw new UsageException("--spool-size must be at least 1 MiB, not " + spoolMib);
    }
    Path folder = spool == null ? defaultSpool() : spool;
    Scope scope = pid == null ? new Scope.Everything() : new Scope.Tree(pid);
    try (RegionTables regions = offerProbe();
        var collector =
            Collector.start(
                new CollectorSettings(
                    URI.create(server),
                    Token.followedIn(System.getenv()),
                    cluster,
                    node,
                    scope,
                    folder,
                    spoolMib),
                regions == null ? UnaryOperator.identity() : regions::addTo)) {
      Signals.onStop(collector::close);
      collector.await();
      return 0;
    } catch (IOException e) {
      throw new UsageException(
          "cannot write to the spool " + folder + "; choose another with --spool", e);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Nodes may share a home folder, and frames for one server are not for another. */
  private Path defaultSpool() {
    String name = node == null ? Host.local().name() : node;
    return Path.of(
        System.getenv()
            .getOrDefault("XDG_STATE_HOME", System.getProperty("user.home") + "/.local/state"),
        "pinwatch",
        "spool",
        UUID.nameUUIDFromBytes(String.join("\n", server, cluster, name).getBytes(UTF_8))
            .toString());
  }

  /** A node is worth watching without regions, so a probe that cannot be offered stops nothing. */
  private @Nullable RegionTables offerProbe() {
    try {
      return probeDir == null ? null : RegionTables.forNode(new ProbeFolder(probeDir));
    } catch (IOException e) {
      System.err.println("pinwatch: no OpenMP regions: " + e.getMessage());
      return null;
    }
  }
}
