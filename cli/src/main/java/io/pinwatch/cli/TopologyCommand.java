package io.pinwatch.cli;

import io.pinwatch.collector.linux.SysTopology;
import io.pinwatch.report.json.JsonWriter;
import io.pinwatch.report.text.TopologyText;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "topology",
    description = {
      "Lists this machine's NUMA nodes, caches, cores and PUs.",
      "A PU is a hardware thread, which Linux calls a CPU."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  pinwatch topology", "  pinwatch topology --format json"})
final class TopologyCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  private record Document(List<Pu> pus, @Nullable String isolatedPus) {}

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "Reads a snapshot that holds sys/, in place of this machine.")
  private Path root = Path.of("/");

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() throws IOException {
    Topology topology = UsageException.unless(() -> SysTopology.read(root));
    switch (format) {
      case TEXT -> Screens.print(System.out, TopologyText.render(topology));
      case JSON ->
          JsonWriter.write(
              new Document(
                  topology.pus(),
                  topology.isolated().isEmpty() ? null : topology.isolated().toString()),
              System.out);
    }
    return 0;
  }
}
