package io.pinwatch.bench;

import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.ResultPrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.assertj.core.util.Throwables;
import org.opentest4j.TestAbortedException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code scripts/bench}: runs the parts in turn. The status is 1 if one fails or miscounts. */
@Command(
    name = "scripts/bench",
    sortOptions = false,
    description = "Measures Pinwatch beside its peers. Leave the machine alone meanwhile.")
public final class Bench implements Callable<Integer> {
  @Parameters(
      paramLabel = "PART",
      description = "${COMPLETION-CANDIDATES}. Default: all but the soak.")
  private List<Benchmark> named = List.of();

  @Mixin private Options options = new Options();

  @Option(names = "--keep", description = "Keep each part's folder, with the programs' output.")
  private boolean keep;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String... args) {
    Locale.setDefault(Locale.ROOT);
    Runtime.getRuntime().addShutdownHook(new Thread(Bench::endOwnPrograms));
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  private static void endOwnPrograms() {
    ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public Integer call() throws IOException {
    ResultPrinter.line(
        "%d PUs of %s, Linux %s, Java %s",
        Runtime.getRuntime().availableProcessors(),
        processor(),
        System.getProperty("os.version"),
        Runtime.version());
    boolean passed = true;
    for (Benchmark part :
        named.isEmpty() ? EnumSet.complementOf(EnumSet.of(Benchmark.SOAK)) : named) {
      passed &= run(part);
    }
    return passed ? 0 : 1;
  }

  private boolean run(Benchmark part) throws IOException {
    Path folder = Files.createTempDirectory("pinwatch-bench");
    boolean passed = true;
    try {
      part.measure(options, folder);
    } catch (TestAbortedException lack) {
      ResultPrinter.line("%s: %s", part, String.valueOf(lack.getMessage()));
    } catch (Exception | AssertionError failure) {
      System.err.print(Throwables.getStackTrace(failure));
      passed = false;
    }
    if (keep || !passed) {
      ResultPrinter.line("The files of %s are in %s", part, folder);
    } else {
      Commands.finish(Commands.start(folder, "rm", "-r", folder.toString()));
    }
    return passed;
  }

  private static String processor() throws IOException {
    return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.replaceFirst(".*: ", ""))
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }
}
