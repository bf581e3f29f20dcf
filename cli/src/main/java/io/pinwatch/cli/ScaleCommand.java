package io.pinwatch.cli;

import io.pinwatch.collector.local.Execution;
import io.pinwatch.collector.local.Invocation;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.Comparison;
import io.pinwatch.report.Formats;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Run;
import io.pinwatch.topology.PuSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "scale",
    description = {"Runs a command once for each thread count, and compares the runs."},
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch scale --threads 1,2,4,8 -- ./solver",
      "  pinwatch scale --threads 1,4 -- make -B -j{threads}"
    },
    showEndOfOptionsDelimiterInUsageHelp = true)
final class ScaleCommand implements Callable<Integer> {
  @Option(
      names = "--threads",
      required = true,
      split = ",",
      paramLabel = "N",
      description = "The thread counts, such as 1,2,4. The first is the baseline.")
  private List<Integer> counts = new ArrayList<>();

  @Mixin private RegionsOption probing = new RegionsOption();
  @Mixin private SaveOptions saving = new SaveOptions();

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description =
          "The command and its arguments. OMP_NUM_THREADS is set to the thread count, which also replaces {threads}.")
  private List<String> command = List.of();

  @Override
  public Integer call() throws InterruptedException {
    checkCounts();
    saving.check();
    Thresholds limits = Pinwatch.thresholds();
    Invocation template = Invocation.ofLastArguments(command.size());
    var runs = new ArrayList<Run>();
    try {
      for (int count : counts) {
        String name = count + (count == 1 ? " thread" : " threads");
        Screens.tell("run " + (runs.size() + 1) + " of " + counts.size() + ", " + name);
        String threads = Integer.toString(count);
        Map<String, String> variables =
            Map.of("OMP_NUM_THREADS", threads, Comparison.THREADS_VARIABLE, threads);
        Execution execution =
            probing.execute(template.replacing("{threads}", threads).with(variables), limits);
        // A run that was cut short would look like a speedup.
        if (execution.status() != 0 || execution.stopped()) {
          Screens.tell(
              "the run with " + name + " was stopped or failed, so the series ends before it");
          return execution.status() == 0 ? 1 : execution.status();
        }
        Screens.tell(name + " took " + Formats.seconds(execution.run().metrics().wallSeconds()));
        runs.add(recording(variables, execution.run().withName(name)));
      }
      return 0;
    } finally {
      report(Comparison.withScalingEfficiency(runs));
    }
  }

  private void checkCounts() {
    if (counts.isEmpty() || counts.stream().anyMatch(count -> count < 1 || count > PuSet.MAX_PUS)) {
      throw new UsageException(
          "--threads takes counts from 1 to " + PuSet.MAX_PUS + ", such as 1,2,4");
    }
    if (counts.stream().distinct().count() < counts.size()) {
      throw new UsageException("--threads names a count twice");
    }
  }

  private void report(List<Run> runs) {
    if (!runs.isEmpty()) {
      saving.reportOnCommand(runs);
    }
  }

  private static Run recording(Map<String, String> variables, Run run) {
    Configuration seen = run.configuration();
    var environment = new TreeMap<>(variables);
    environment.putAll(seen.environment());
    return run.withConfiguration(seen.withEnvironment(environment));
  }
}
