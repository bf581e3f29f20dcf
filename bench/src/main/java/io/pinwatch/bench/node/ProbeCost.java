package io.pinwatch.bench.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What the OpenMP probe costs a program. Runs with and without it take turns on one runtime. */
public final class ProbeCost {
  private ProbeCost() {}

  public static void measure(Options options, Path folder) throws IOException {
    int pairs = options.size(15, 2);
    ResultPrinter.heading("OpenMP probe: the median and quartiles of %d pairs", pairs);
    Commands.unpack(ProbeCost.class, "regions.c", folder);
    Commands.unpack(ProbeCost.class, "regions.sh", folder);
    Needs.program("clang");
    compare(folder, "empty", 1, pairs, "ns for an empty region");
    compare(folder, "empty", 2, pairs, "ns for an empty region");
    Needs.program("gmx");
    compare(folder, "gromacs", 2, pairs, "ms for a step of GROMACS");
  }

  private static void compare(Path folder, String workload, int threads, int pairs, String unit)
      throws IOException {
    Commands.run(folder, "bash", "regions.sh", "prepare_" + workload);
    Commands.finish(
        Program.pinwatch(
            folder,
            Map.of("OMP_NUM_THREADS", Integer.toString(threads)),
            "run --regions --json run.json -- bash regions.sh pairs %s %d"
                .formatted(workload, pairs)
                .split(" ", -1)));
    assertThat(folder.resolve("run.json")).content().contains("\"overhead\"");
    List<Pair> times =
        Files.readAllLines(folder.resolve("pairs.txt")).stream().map(Pair::parse).toList();
    ResultPrinter.figure(
        unit + ", " + threads + (threads == 1 ? " thread" : " threads"),
        "%.2f without, and %s added",
        new Quartiles(times.stream().map(Pair::without).toList()).median(),
        new Quartiles(times.stream().map(Pair::added).toList()).describe("%.2f"));
  }

  private record Pair(double without, double added) {
    static Pair parse(String line) {
      String[] words = line.split(" ", -1);
      double without = Double.parseDouble(words[0]);
      return new Pair(without, Double.parseDouble(words[1]) - without);
    }
  }
}
