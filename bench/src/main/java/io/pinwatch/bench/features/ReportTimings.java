package io.pinwatch.bench.features;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.system.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** {@code report} from the JVM's start to the last byte, for each kind of input and of output. */
public final class ReportTimings {
  private ReportTimings() {}

  public static void measure(Options options, Path folder) throws Exception {
    int times = options.size(3, 1);
    int smallest = options.size(1000, 100);
    ResultPrinter.heading("Reports: seconds, the median of %d", times);
    Path input = folder.resolve("input");
    var maqao = new Growth("Threads in a MAQAO table", smallest);
    for (int threads : maqao.sizes()) {
      var table = GeneratedMaqaoTable.of(threads);
      maqao.add("copied text", time(folder, Files.writeString(input, table.text()), "text", times));
      maqao.add("saved page", time(folder, Files.writeString(input, table.page()), "text", times));
    }
    maqao.show();
    for (Shape shape : Shape.values()) {
      var saved = new Growth(shape.unit, smallest);
      for (int threads : saved.sizes()) {
        Files.write(input, RunJson.bytes(List.of(shape.run(threads))));
        for (String format : List.of("text", "json", "csv", "html")) {
          saved.add("saved run to " + format, time(folder, input, format, times));
        }
      }
      saved.show();
    }
  }

  private static double time(Path folder, Path input, String format, int times) throws Exception {
    return Quartiles.ofSeconds(
            times,
            () ->
                Commands.finish(
                    Program.pinwatch(folder, Map.of(), "report", "" + input, "--format", format)))
        .median();
  }
}
