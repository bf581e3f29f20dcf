package io.pinwatch.cli;

import io.pinwatch.collector.local.Execution;
import io.pinwatch.collector.local.Invocation;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = {
      "Runs a command, and reports how well it used its cores.",
      "The report goes to standard error when the command ends. No server is needed."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  pinwatch run -- ./solver input.dat",
      "  pinwatch run --html run.html -- mpirun -np 4 ./solver",
      "  srun pinwatch run --json rank-%%r.json -- ./solver"
    },
    showEndOfOptionsDelimiterInUsageHelp = true)
final class RunCommand implements Callable<Integer> {
  private static final int FAILED_ON_FINDING = 3;

  @Mixin private RegionsOption probing = new RegionsOption();
  @Mixin private SaveOptions saving = new SaveOptions();

  @Option(
      names = "--fail-on",
      paramLabel = "SEVERITY",
      description =
          "Exits with status 3 if a finding has at least this severity: info, warning or critical.")
  private @Nullable Severity failOn;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The command and its arguments.")
  private List<String> command = List.of();

  @Override
  public Integer call() throws InterruptedException {
    saving.check();
    Thresholds limits = Pinwatch.thresholds();
    Execution execution = probing.execute(Invocation.ofLastArguments(command.size()), limits);
    saving.reportOnCommand(List.of(execution.run()));
    return execution.run().findings().stream().anyMatch(this::fails)
        ? FAILED_ON_FINDING
        : execution.status();
  }

  private boolean fails(Finding finding) {
    return failOn != null && finding.severity().compareTo(failOn) >= 0;
  }
}
