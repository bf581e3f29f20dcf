package io.pinwatch.cli;

import com.google.protobuf.ByteString;
import io.pinwatch.collector.local.Execution;
import io.pinwatch.collector.local.Invocation;
import io.pinwatch.collector.regions.ProbedCommand;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/** The option that loads the OpenMP probe into a command. */
final class RegionsOption {
  @Option(
      names = "--regions",
      description =
          "Also times each OpenMP region, and shows how long its threads wait for each other.")
  private boolean regions;

  /** Runs the command, and does so even when its regions cannot be timed. */
  Execution execute(Invocation command, Thresholds limits) throws InterruptedException {
    if (!regions) {
      return Execution.of(command, limits, UnaryOperator.identity());
    }
    List<String> words = command.words().stream().map(ByteString::toStringUtf8).toList();
    ProbedCommand probe;
    try {
      probe = new ProbedCommand(words, System.getenv());
    } catch (IOException | RuntimeException e) {
      String reason = String.valueOf(e.getMessage());
      Screens.tell(reason);
      Execution plain = Execution.of(command, limits, UnaryOperator.identity());
      return with(plain, plain.run().withNote(noRegions(reason)));
    }
    try (probe) {
      // Said now, and not after a run of hours.
      probe.obstacle().ifPresent(Screens::tell);
      Execution execution = Execution.of(command.with(probe.variables()), limits, probe::addTo);
      Run run = execution.run();
      return with(
          execution,
          run.regions().isEmpty() ? run.withNote(noRegions(probe.whyNone())) : located(run, probe));
    }
  }

  private static Run located(Run run, ProbedCommand probe) {
    try {
      return probe.locate(run);
    } catch (RuntimeException | Error e) {
      return run.withNote("The regions have no source lines (" + e + ").");
    }
  }

  private static String noRegions(String reason) {
    return "No OpenMP regions: " + reason + ".";
  }

  private static Execution with(Execution execution, Run run) {
    return new Execution(run, execution.status(), execution.stopped());
  }
}
